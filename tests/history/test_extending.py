"""What docs/architecture.md says of adding a column, a subject or an engine, tried on a copy of the package."""

import os
import re
import shutil

import pytest

from moonmart import Mart
from tests.forked_dbt import with_path
from tests.support import ROOT, cli, listing, working, write, write_scrape

GUIDE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")

SUBJECT = {
    "subjects/moons/__init__.py": """
from moonmart.subjects.options import Option

OPTIONS = (Option("planet", "whose moons these are.", selects="scope"),)
""",
    "subjects/moons/subject.py": """
from moonmart.reading.header import find_header
from moonmart.reading.layout import Column, Layout, Type
from moonmart.report.model import Report
from moonmart.sql import fetch
from moonmart.store.delivery import Delivery, Load
from moonmart.store.raw import RawTable
from moonmart.store.store import RawTables
from moonmart.subjects.base import Subject
from moonmart.workspace.section import Section

LAYOUT = Layout("moons", (Column("name", Type.TEXT), Column("km", Type.COUNT)))


class Moons(Subject):
    name, settings_model = "moons", Section
    raw_tables = RawTables([RawTable("moons", {"load_id": "varchar"} | LAYOUT.sql_types)], {"moons": LAYOUT})
    write_sample = None

    def load(self, request, settings, store, intake):
        for source in intake.sources(request.inputs[0]):
            load = Load(source, request.options["planet"], None, "moons", request.reading)
            yield Delivery([(load, intake.read(source, "moons", request.reading))])

    def read(self, reader, source, kind):
        table = reader.table(source, find_header(source, ["name", "km"], reader.options), LAYOUT)
        return reader.reading({"moons": "select name, km from typed"}, table.row_count)

    def report(self, marts, options):
        return Report("Moons", "moons", "", [], {}, [], fetch(marts, "from dim_moons"))


SUBJECT = Moons()
""",
    "dbt/moons/dbt_project.yml": """
name: moons
profile: moons
dispatch: [{macro_namespace: dbt, search_order: [moonmart, dbt]}]
models: {+schema: marts, +materialized: table}
""",
    "dbt/moons/packages.yml": "packages: [{local: ../common}]",
    "dbt/moons/models/dim_moons.sql": "select name, km from raw.moons",
}
ENGINE = """
from moonmart.targets.engines.postgres import Postgres


class Cousin(Postgres):
    def quote(self, name):
        return f"[{name}]"


ENGINE = Cousin
"""


@pytest.fixture
def package(tmp_path):
    return shutil.copytree(ROOT / "src/moonmart", tmp_path / "src/moonmart")


@pytest.fixture
def changed(package, tmp_path):
    """The command line of the copy."""

    def run(*arguments):
        done = cli("-w", tmp_path / "workspace", *arguments, env=os.environ | with_path(package.parent))
        assert done.returncode == 0, done.stderr
        return done

    return run


def test_a_new_listing_column_reaches_an_older_workspace_by_itself(package, changed, tmp_path):
    mart = Mart("airbnb", tmp_path / "workspace")
    for month in (1, 2):
        files = {
            "listings": [listing(1, house_rules=f"Rule {month}")],
            "reviews": [{"listing_id": 1, "date": "2023-01-01"}],
        }
        mart.load(folder := write_scrape(tmp_path, "town", f"2024-0{month}-01", **files))
        shutil.rmtree(folder)
    (patch,) = re.findall(r"```diff\n(.*?)```", GUIDE, re.DOTALL)
    for name, kept, added in re.findall(r"--- (\S+)\n (.*\n)((?:\+.*\n)+)", patch):
        text = (package / name).read_text(encoding="utf-8")
        assert kept in text, name
        write(package / name, text.replace(f"\n{kept}", "\n" + kept + re.sub(r"(?m)^\+", "", added), 1))
    assert "Reading 2 files again" in changed("build", "airbnb").stderr
    assert mart.query("select house_rules from fct_listing_details order by scrape_date").rows == [
        ("Rule 1",),
        ("Rule 2",),
    ]
    assert "again" not in changed("run", "airbnb").stderr
    assert working(mart, "select count(*) from scrape_listings") == [(2,)]


def test_a_subject_with_an_option_of_its_own_needs_its_two_folders(package, changed, tmp_path):
    for name, text in SUBJECT.items():
        write(package / name, text)
    changed("run", "moons", write(tmp_path / "mars.csv", "name,km\nPhobos,22\nDeimos,12\n"), "--planet", "mars")
    assert changed("query", "moons", "select sum(km) from dim_moons", "--format", "csv").stdout.split()[1] == "34"
    assert "Forgot 1 file" in changed("forget", "moons", "--planet", "mars").stderr


def test_an_engine_is_found_by_its_module(package, changed, tmp_path):
    write(package / "targets/engines/cousin.py", ENGINE)
    write(tmp_path / "workspace/moonmart.toml", '[targets.team]\nengine = "cousin"\nhost = "127.0.0.1"')
    assert "create schema if not exists [tpch_dev_raw]" in changed("provision", "--target", "team").stdout
