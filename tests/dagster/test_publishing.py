"""When a run publishes, with real dbt on a subject of two models."""

import dagster as dg
import pytest

from moonmart import Mart
from moonmart.orchestration import definitions
from tests.dagster.conftest import AT_ONCE
from tests.support import rows, saved, working, write

pytestmark = pytest.mark.slow

FREE = "{{ config(contract={'enforced': false}) }}"
PROJECT = {
    "models/marts/rents.sql": FREE + "select * from {{ source('council', 'rents') }}",
    "models/marts/rooms.sql": FREE + "select 1 as room",
    "models/sources.yml": "sources: [{name: council, schema: main, tables: [{name: rents}]}]",
    "tests/rents_are_positive.sql": "select * from {{ ref('rents') }} where rent <= 0",
}
CHECK = dg.AssetCheckKey(dg.AssetKey(["town", "models", "rents"]), "rents_are_positive")


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    mart = Mart.new("town", tmp_path_factory.mktemp("town") / "workspace")
    write(mart.workspace.settings_file, AT_ONCE)
    for name, text in PROJECT.items():
        write(mart.workspace.dbt_project("town") / name, text)
    working(mart, "create table main.rents as select 100 as rent")
    return mart


@pytest.fixture(scope="module")
def defs(town):
    return definitions(town.workspace.root, subjects=["town"])


def build(defs):
    """What the run says of `published`."""
    result = defs.resolve_job_def("town_build_job").execute_in_process()
    found = [event.materialization for event in result.get_asset_materialization_events()]
    return [one.metadata["outcome"].value for one in found if one.asset_key.path == ["town", "published"]]


@pytest.fixture(scope="module")
def three_runs(town, defs):
    """Their outcomes, and the workspace after them. Somebody changes the source after the first."""
    outcomes = [build(defs)]
    working(town, "update main.rents set rent = 200")
    return [*outcomes, build(defs), build(defs)], saved(town)


@pytest.fixture
def rolled_back(three_runs):
    mart = three_runs[1]()
    mart.rollback()
    return mart


def test_a_source_that_somebody_else_changed_is_new_and_nothing_else_is(three_runs):
    outcomes, mart = three_runs[0], three_runs[1]()
    assert outcomes == [["published"], ["published"], ["unchanged"]]
    assert rows(mart, "from rents") == [(200,)]
    mart.rollback()
    assert rows(mart, "from rents") == [(100,)]


def test_a_run_does_not_undo_a_rollback(rolled_back, defs):
    assert (build(defs), rows(rolled_back, "from rents")) == ([], [(100,)])


def test_a_check_by_itself_tests_the_last_build_and_builds_nothing(rolled_back, defs):
    working(rolled_back, "update marts.rents set rent = -1")
    job = defs.resolve_job_def("town_build_job").get_subset(asset_selection=set(), asset_check_selection={CHECK})
    result = job.execute_in_process(raise_on_error=False)
    (check,) = result.get_asset_check_evaluations()
    assert (check.passed, check.metadata["dagster_dbt/failed_row_count"].value) == (False, 1)
    assert (result.get_asset_materialization_events(), working(rolled_back, "from marts.rents")) == ([], [(-1,)])


def test_a_changed_model_ends_the_rollback(rolled_back, defs):
    write(rolled_back.workspace.dbt_project("town") / "models/marts/rooms.sql", FREE + "select 2 as room")
    assert (build(defs), rows(rolled_back, "from rents, rooms")) == (["published"], [(200, 2)])
