"""The validated settings in `moonmart.toml`. Each subject brings the model of its own section."""

import json
import tomllib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ConfigDict, Field, ValidationError

from moonmart import files
from moonmart.errors import Refused
from moonmart.workspace.folders import Workspace
from moonmart.workspace.section import Identifier, Section, TimeZone

TEMPLATE = """\
# moonmart's settings. Each has a default, so this file may stay empty.
# They are listed in docs/reference/settings.md in moonmart's repository. Two examples:
#
# [duckdb]
# memory_limit = "2GB"
#
# [airbnb.cities.berlin]
# time_zone = "Europe/Berlin"
# currency = "EUR"
"""


class DuckDBSettings(Section):
    memory_limit: str | None = Field(default=None, pattern=r"^\d+(\.\d+)? ?[MGT]i?B$")


class DownloadSettings(Section):
    timeout_seconds: float = Field(default=30, gt=0)
    retries: int = Field(default=3, ge=0, le=10)


class SupersetSettings(Section):
    environment_folder: Path = Path("~/.moonmart/superset")
    """Outside the workspace, because a virtual environment cannot be moved and one serves every workspace."""
    python: str | None = None


class DailyLoad(Section):
    """The arguments of one `moonmart load`. Any further ones are the subject's own options."""

    model_config = ConfigDict(extra="allow")
    subject: str
    inputs: tuple[str, ...] = ()


class DagsterSettings(Section):
    daily_at: str = Field(default="06:00", pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$")
    time_zone: TimeZone = "UTC"
    daily_loads: tuple[DailyLoad, ...] = ()
    inbox_poll_seconds: int = Field(default=30, ge=1)
    inbox_settle_seconds: float = Field(default=60, ge=0)
    retries: int = Field(default=3, ge=0, le=10)
    retry_wait_seconds: float = Field(default=60, ge=0)
    stale_after_hours: int = Field(default=36, ge=1)


class Settings(Section):
    """The settings that belong to no subject."""

    lock_wait_seconds: float = Field(default=3600, ge=0)
    duckdb: DuckDBSettings = Field(default_factory=DuckDBSettings)
    download: DownloadSettings = Field(default_factory=DownloadSettings)
    superset: SupersetSettings = Field(default_factory=SupersetSettings)
    dagster: DagsterSettings = Field(default_factory=DagsterSettings)
    targets: dict[Identifier, dict[str, Any]] = Field(default_factory=dict)
    """Each is checked by its engine's module."""


SectionT = TypeVar("SectionT", bound=Section)


def read_general(workspace: Workspace, subjects: Collection[str]) -> Settings:
    document = {name: value for name, value in _document(workspace).items() if name not in subjects}
    return validated(workspace, Settings, document, ())


def read_section(workspace: Workspace, subject: str, model: type[SectionT]) -> SectionT:
    return validated(workspace, model, _document(workspace).get(subject, {}), (subject,))


def section_text(workspace: Workspace, subject: str) -> str:
    """The subject's settings alone, as TOML."""
    import tomlkit

    return tomlkit.dumps({name: table for name, table in _document(workspace).items() if name == subject})


def flattened(subject: str, section: Section) -> dict[str, str]:
    """Each setting that is not at its default, by its dotted name."""

    def leaves(name: str, value: object) -> Iterator[tuple[str, str]]:
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from leaves(f"{name}.{key}", inner)
        else:
            yield name, json.dumps(value, ensure_ascii=False)

    return dict(leaves(subject, section.model_dump(mode="json", by_alias=True, exclude_defaults=True)))


def write_template(workspace: Workspace) -> None:
    if not workspace.settings_file.exists():
        files.write_text(workspace.settings_file, TEMPLATE)


def store(workspace: Workspace, path: Sequence[str], value: object) -> None:
    """Set one value, keeping the user's comments and layout."""
    import tomlkit

    document = tomlkit.parse(workspace.settings_file.read_text(encoding="utf-8-sig"))
    table: Any = document
    for name in path[:-1]:
        table = table.setdefault(name, {})
    table[path[-1]] = value
    files.write_text(workspace.settings_file, tomlkit.dumps(document))


def _document(workspace: Workspace) -> dict[str, Any]:
    path = workspace.settings_file
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except UnicodeDecodeError:
        raise Refused(f"{path} is not UTF-8 text. Save it as UTF-8, which TOML requires.") from None
    except tomllib.TOMLDecodeError as error:
        raise Refused(f"{path} is not valid TOML: {error}.") from None


def validated(workspace: Workspace, model: type[SectionT], data: object, prefix: tuple[str, ...]) -> SectionT:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = [
            f"  {'.'.join(map(str, prefix + problem['loc']))}: "
            + ("no such setting" if problem["type"] == "extra_forbidden" else problem["msg"])
            for problem in error.errors()
        ]
        raise Refused("\n".join([f"{workspace.settings_file} needs mending:", *problems])) from None
