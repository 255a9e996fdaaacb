"""Which files make up a dbt project, and installing one project into another as a package."""

import hashlib
import os
import re
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from moonmart import files

RECORD = ".moonmart-managed.json"
VENDORED = "moonmart_packages"
"""In a user's project: copies of moonmart's packages, with which a clone of it needs nothing else."""
_GENERATED = {VENDORED, "target", "logs", "dbt_packages", "package-lock.yml", "profiles.yml", "venv"}
_LITTER = re.compile(r"(?!\.sqlfluff$|\.dbtignore$)[.#~].*|.*~|__pycache__|Thumbs\.db|desktop\.ini")
"""What file managers, editors and Python leave behind. dbt reads none of it."""


def contents(folder: Path) -> dict[str, bytes]:
    """The files that a person wrote, by relative path. Another command may be changing the folder meanwhile."""
    found = {}
    for name, path in _walk(str(folder)):
        with suppress(FileNotFoundError), open(path, "rb", buffering=0) as file:  # noqa: PTH123
            found[name] = file.read()
    return found


def checksum(content: bytes) -> str:
    """The same whether git checked the file out with LF or with CRLF."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def digest(project: Mapping[str, bytes]) -> str:
    """Changes with any byte of a project's contents."""
    return files.digest({name: hashlib.sha256(content).hexdigest() for name, content in project.items()})


def install(package: Path, installed: Path, without: Collection[str] = ()) -> None:
    """Do what `dbt deps` would, but by copying: its link is absolute, and would break when the workspace moves."""
    wanted = {name: content for name, content in contents(package).items() if name not in without}
    if (package / RECORD).exists():  # Its packages.yml points beside the workspace's copy.
        wanted.pop("packages.yml", None)
    if installed.is_symlink() or contents(installed) != wanted:
        uninstall(installed)
        _write(installed, wanted)


def copy(project: Path, destination: Path) -> None:
    """Copy a project with its installed packages and moonmart's notes on it, so that nothing need be fetched again."""
    _write(destination, contents(project))
    for name in (RECORD, "dbt_packages/.fetched", "dbt_packages/.installed"):
        with suppress(FileNotFoundError):
            _write(destination, {name: (project / name).read_bytes()})
    for package in project.glob("dbt_packages/*/"):
        _write(destination / "dbt_packages" / package.name, contents(package))


def uninstall(installed: Path) -> None:
    if installed.is_symlink():
        installed.unlink()
    shutil.rmtree(installed, ignore_errors=True)


def _write(folder: Path, wanted: Mapping[str, bytes]) -> None:
    for name, content in wanted.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _walk(folder: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each file's relative name and its path. A command walks often, and `Path` would take four times as long."""
    with suppress(FileNotFoundError, NotADirectoryError):
        for entry in list(os.scandir(folder)):
            is_litter = _LITTER.fullmatch(entry.name)
            if not prefix and (is_litter or entry.name in _GENERATED):
                continue
            if entry.is_file() and not is_litter:
                yield prefix + entry.name, entry.path
            # dbt does look into a hidden folder under models/, such as .ipynb_checkpoints.
            elif entry.is_dir() and entry.name not in (".git", "__pycache__") and _is_worth_entering(Path(entry.path)):
                yield from _walk(entry.path, f"{prefix}{entry.name}/")


def _is_worth_entering(folder: Path) -> bool:
    is_loop = folder.is_symlink() and any(above.resolve().is_relative_to(folder.resolve()) for above in folder.parents)
    return not (is_loop or (folder / "pyvenv.cfg").exists())
