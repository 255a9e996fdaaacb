"""Decides which saved parse dbt may start from.

Left to itself, dbt updates its last parse after any edit, and that can lose a test's settings. So moonmart gives it a
parse of exactly the present files, found by their digest, or none. There is one exception, for the edit that people
make most often: if only the SQL of the user's models differs from a whole parse, dbt may update that one. The result
counts only if nothing but those models has changed in it.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgpack

from moonmart import files
from moonmart.cache import Cache
from moonmart.transform import folders

_SECTIONS = (
    *("nodes", "disabled", "sources", "unit_tests", "functions", "exposures", "groups"),
    *("semantic_models", "metrics", "saved_queries"),
)
_FROM_YAML = ("patch_path", "description", "columns")


@dataclass(frozen=True)
class Names:
    """What a project's parses are called in the cache."""

    exact: str
    but_for_models: str | None
    """It stays the same when the SQL of a model is edited or added. A project of moonmart's has none."""

    @classmethod
    def of(cls, root: Path, *given: object) -> "Names":
        """`given` is all else that bears on the parse."""
        own, *packages = (folders.contents(folder) for folder in (root, *sorted(root.glob("dbt_packages/*/"))))
        models = {name for name in own if re.fullmatch(r"models/.*\.sql", name)}
        others = {name: content for name, content in own.items() if name not in models}
        # dbt would not give a new model the YAML that was already there, or the place of a package's model.
        known = {Path(name).stem for package in packages for name in package}
        known.update(re.findall(r"\w+", b" ".join(others.values()).decode(errors="replace")))
        named = sorted(name for name in models if Path(name).stem in known)
        rest = files.digest([folders.digest(found) for found in (others, *packages)], named, given)
        return cls(files.digest(rest, folders.digest(own)), None if (root / folders.RECORD).exists() else rest)


@dataclass(frozen=True)
class Start:
    """The saved parse from which dbt starts, if any."""

    cache: Cache
    names: Names
    parse: bytes | None = None
    is_exact: bool = False

    @classmethod
    def best(cls, cache: Cache, names: Names) -> "Start":
        if parse := cache.read(names.exact):
            return cls(cache, names, parse, is_exact=True)
        return cls(cache, names, cache.read(names.but_for_models) if names.but_for_models else None)

    def admits(self, result: bytes | None) -> bool:
        """Whether what dbt made of it is what a whole parse would give. The result is None if dbt failed."""
        if self.parse is None or result == self.parse:
            return True
        return bool(result) and not self.is_exact and _differs_only_in_models(_read(self.parse), _read(result))

    def keep(self, result: bytes) -> None:
        if not self.is_exact:
            self.cache.write(self.names.exact, result)
        if self.parse is None and self.names.but_for_models:
            self.cache.write(self.names.but_for_models, result)


def _read(parse: bytes | None) -> Mapping[str, Any]:
    return dict(msgpack.unpackb(parse, strict_map_key=False))


def _differs_only_in_models(old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    def comparable(id_: str, entry: Any) -> Any:
        if id_ in edited:
            return [entry.get(key) for key in _FROM_YAML] if id_ in old["nodes"] else None
        return [one | {"created_at": None} for one in (entry if isinstance(entry, list) else [entry])]

    def entries(parse: Mapping[str, Any]) -> dict[tuple[str, str], Any]:
        every = ((section, id_, entry) for section in _SECTIONS for id_, entry in parse.get(section, {}).items())
        return {(section, id_): found for section, id_, entry in every if (found := comparable(id_, entry))}

    edited = {
        id_
        for id_, node in new["nodes"].items()
        if node["resource_type"] == "model" and node["checksum"] != old["nodes"].get(id_, {}).get("checksum")
    }
    return entries(old) == entries(new)
