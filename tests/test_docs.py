"""The manual's reference is as the code is. The guides are run in tests/packages, and `make site` checks the links."""

import importlib
import json
import re
import typing

import pytest
import yaml
from markdown.extensions.toc import slugify
from pydantic import BaseModel

from moonmart import Mart, subjects, targets
from moonmart.transform.manifest import BUNDLED
from moonmart.workspace.folders import FORMAT_VERSION
from moonmart.workspace.settings import Settings
from scripts import write_reference
from tests.support import ROOT

PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]}
MANUAL = "\n".join(PAGES.values())


def setting_defaults(annotation, path=(), default=None):
    """By paths such as `("cities", "currency")`. A table has no path of its own, and `NAME` keys are left out."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = [
            (field.annotation, (*path, field.alias or n), field.default) for n, field in annotation.model_fields.items()
        ]
        return {found: value for field in fields for found, value in setting_defaults(*field).items()}
    inner = [setting_defaults(one, path) for one in typing.get_args(annotation)]
    return {found: value for one in inner for found, value in one.items() if found != path} or {path: default}


def all_settings():
    """Each setting's default, by its dotted name. One that only some engines have is named as `trino.catalog` is."""
    found = setting_defaults(Settings)
    del found[("targets",)]
    for name in subjects.names():
        found |= setting_defaults(subjects.get(name).settings_model, (name,))
    engines = {
        name: setting_defaults(importlib.import_module(f"moonmart.targets.engines.{name}").ENGINE.settings_model)
        for name in targets.engine_names()
    }
    shared = set.intersection(*map(set, engines.values()))
    for name, own in engines.items():
        found |= {("targets" if path in shared else name, *path): default for path, default in own.items()}
    return {".".join(path): default for path, default in found.items()}


def documented_settings():
    """The second cell of each setting's row, by its dotted name. A table's heading says what its names are under."""
    found, heading = {}, r'^\| (?:Setting|Under `\[+(.*?)\]+`|For `engine = "(\w+)"`) \|.*\n((?:\|.*\n)+)'
    for under, engine, table in re.findall(heading, PAGES[ROOT / "docs/reference/settings.md"], re.M):
        for _, names, default, *_ in (row.split("|") for row in table.splitlines()):
            for name in re.findall(r"`(.*?)`", names):
                found[re.sub(r'\."?[A-Z]+"?(?=\.)', "", f"{under or engine}.{name}".lstrip("."))] = default
    return found


def test_the_page_of_commands_has_their_help():
    assert write_reference.generated_part("commands.md") == write_reference.of_commands(), "Run `make reference`."


def test_each_method_of_a_mart_is_documented():
    page, methods = PAGES[ROOT / "docs/reference/commands.md"], [name for name in dir(Mart) if name[0] != "_"]
    assert [name for name in methods if callable(getattr(Mart, name)) and not re.search(rf"[`.]{name}\(", page)] == []


def test_the_page_of_settings_has_each_with_its_default_and_no_other():
    settings, documented = all_settings(), documented_settings()
    assert settings.keys() == documented.keys()
    plain = {
        name: default for name, default in settings.items() if isinstance(default, str | int | float) and default != ""
    }
    shown = {name: re.findall(r"[^\s,`\"]+", documented[name].lower()) for name in plain}
    assert [
        name
        for name, default in plain.items()
        if json.dumps(default).strip('"').lower().removesuffix(".0") not in shown[name]
    ] == []


@pytest.mark.parametrize("subject", subjects.names())
def test_the_reports_exposure_names_the_marts_that_it_reads(subject):
    home = BUNDLED.parent / "subjects" / subject
    source = "".join(
        path.read_text(encoding="utf-8") for path in [*home.glob("report/*.py")] or [home / "dashboard.yml"]
    )
    marts = {path.stem for path in (BUNDLED / subject).glob("models/marts/**/*.sql")}
    exposures = yaml.safe_load((BUNDLED / subject / "models/exposures.yml").read_bytes())["exposures"]
    (declared,) = [exposure["depends_on"] for exposure in exposures if exposure["name"] == f"{subject}_report"]
    assert {f"ref('{name}')" for name in marts & set(re.findall(r"\w+", source))} == set(declared)


def test_the_format_version_is_documented():
    assert f"format version is {FORMAT_VERSION}" in MANUAL


@pytest.mark.parametrize("name", ["README.md", "CHANGELOG.md"])
def test_the_links_into_the_manual_lead_to_a_page_and_a_heading(name):
    def is_there(link):
        path, _, anchor = link.partition("#")
        headings = re.findall(r"^#+ (.*)", PAGES.get(ROOT / path, ""), re.M)
        return anchor in [slugify(heading, "-") for heading in headings] if anchor else (ROOT / path).exists()

    links = re.findall(r"\]\((?!http)([^)]+)", (ROOT / name).read_text(encoding="utf-8"))
    assert links
    assert [link for link in links if not is_there(link)] == []
