"""No build starts from a parse of other files, and files that dbt does not read change nothing."""

import shutil
import time

import pytest

from moonmart import BuildFailed, Mart
from moonmart.transform import managed
from tests import tiny
from tests.support import write

STRICT = "data_tests:\n  - name: gate\n    config: {severity: error}\n"


@pytest.mark.slow
def test_a_tests_own_severity_holds_however_the_test_comes_to_be_parsed_again(tmp_path, monkeypatch):
    mart = tiny.make(tmp_path / "workspace")
    project = mart.workspace.dbt_project(tiny.NAME)
    settings = (project / "dbt_project.yml").read_text()
    write(project / "dbt_project.yml", settings.replace("+store_failures: true", "+severity: warn"))
    write(project / "tests/gate.yml", STRICT)
    passing = "select * from {{ ref('stations') }} where docks > {{ env_var('MOST_DOCKS', '99') }}"
    gate = write(project / "tests/gate.sql", passing)
    mart.run(tiny.delivery(tmp_path, {1: 10}))
    mart.load(tiny.delivery(tmp_path, {2: 20}, day=2))

    with monkeypatch.context() as patch, pytest.raises(BuildFailed, match="gate: 2 rows"):
        patch.setenv("MOST_DOCKS", "5")
        write(project / "models/staging/stg_new.sql", "select 1 as n")  # For this edit alone, dbt may update a parse.
        mart.build()
    write(gate, passing.replace("docks >", "docks <"))
    with pytest.raises(BuildFailed, match="gate: 2 rows"):
        mart.build()
    assert tiny.docks(mart) == {1: 10}


def test_litter_and_line_ends_do_not_make_another_project(tmp_path):
    mart = Mart("tpch", tmp_path)
    project, own = mart.write_project(), mart.new_project("mine")

    def fingerprints():
        return managed.fingerprint(project), managed.team_fingerprints(project)

    before = fingerprints()
    for folder in (project, own):
        for path in [*folder.glob("models/**/*.*"), folder / "dbt_project.yml"]:
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
        for name in (".DS_Store", "marts/Thumbs.db", "marts/._x.sql", "marts/x.sql~", "marts/.x.sql.swp"):
            write(folder / "models" / name, b"\x00\x01")
    mart.write_project()
    assert fingerprints() == before
    write(own / "models/.ipynb_checkpoints/read_by_dbt.sql", "select 1")
    assert fingerprints() != before


def test_only_an_edit_of_a_models_sql_updates_a_parse_and_that_gives_what_a_whole_parse_does(tmp_path):
    mart = tiny.make(tmp_path)
    project = mart.workspace.dbt_project(tiny.NAME)

    def parsed():
        """The nodes, and how many of them dbt has parsed just now."""
        started, nodes = time.time(), mart.manifest().nodes
        anew = sum(node.pop("created_at") > started for node in nodes.values())
        return nodes, anew

    parsed()
    free = "{{ config(contract={'enforced': false}, tags=['new']) }}"
    write(project / "models/marts/count.sql", f"{free} select count(*) as n from {{{{ ref('stations') }}}}")
    write(project / "models/marts/docks_seen.sql", f"{free} select * from {{{{ ref('count') }}}}")
    updated, anew = parsed()
    assert anew < len(updated) / 2
    shutil.rmtree(project / "target")
    assert parsed() == (updated, len(updated))
