"""Files that take seconds to make, kept for the next time. If one cannot be read or written, things are only slower."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from moonmart import files


@dataclass(frozen=True)
class Cache:
    folder: Path
    size: int
    """How many files it keeps. Those that were used longest ago make room."""

    def read(self, name: str) -> bytes | None:
        with suppress(OSError):
            content = (self.folder / name).read_bytes()
            with suppress(OSError):
                os.utime(self.folder / name)
            return content
        return None

    def write(self, name: str, content: bytes) -> None:
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with files.replacing(self.folder / name) as draft:
                draft.write_bytes(content)
            for old in sorted(self.folder.iterdir(), key=lambda path: path.stat().st_mtime)[: -self.size]:
                old.unlink()


def shared() -> Cache:
    """The user's cache folder, which all workspaces share. Nothing of a user's data or project may go into it."""
    folder = platformdirs.user_cache_path("moonmart")
    with suppress(OSError):
        for parse in folder.glob("parse-*.msgpack"):  # 0.2.0 kept users' projects here, with their variables' values.
            parse.unlink()
    return Cache(folder, 50)
