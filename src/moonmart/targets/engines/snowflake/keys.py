"""The RSA key files with which Snowflake's users log in."""

import base64
import os
from functools import lru_cache
from pathlib import Path
from typing import Any

from moonmart import files
from moonmart.errors import Refused


def create(path: Path) -> None:
    from cryptography.hazmat.primitives.asymmetric import rsa
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    for folder in reversed(path.parents):
        if not folder.exists():
            folder.mkdir(mode=0o700)
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    with files.replacing(path) as draft:
        draft.touch(mode=0o600, exist_ok=False)
        draft.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))


def read(path: Path, passphrase_variable: str) -> Any:
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric import rsa

    try:
        key = _loaded(path.read_bytes(), os.environ.get(passphrase_variable, "").encode() or None)
    except (TypeError, ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, rsa.RSAPrivateKey):
        raise Refused(f"{path} is not an RSA private key in PEM form, or {passphrase_variable} is not its passphrase.")
    return key


@lru_cache
def _loaded(pem: bytes, passphrase: bytes | None) -> Any:
    """Checking a key takes about 50 ms, and a command connects several times."""
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    return load_pem_private_key(pem, passphrase)


def public_text(key: Any) -> str:
    """The public half, as ALTER USER takes it."""
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    return base64.b64encode(key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).decode()
