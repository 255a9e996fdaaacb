"""What is built and what is published, case by case."""

from dataclasses import replace

import pytest

from moonmart.targets.protocol import Build
from moonmart.transform.manifest import Manifest
from moonmart.transform.plan import Fingerprint, Found, Growth, Plan, Step, Wanted, make_plan

# The orders feed staging, then a mart and its test. The parts feed a mart of their own, whose test warns.
STAGING, MART, PARTS = "model.tpch.stg_orders", "model.tpch.fct_orders", "model.tpch.dim_parts"
TEST, WARNING, OWN = "test.tpch.orders_add_up", "test.tpch.parts_look_right", "model.mine.own"
PARENTS = {STAGING: "source.tpch.orders", MART: STAGING, TEST: MART, PARTS: "source.tpch.part", WARNING: PARTS}
EVERYTHING = frozenset(PARENTS)


def manifest(parents=PARENTS, hook="{{ moonmart.audit_run() }}"):
    def node(id):
        kind, package, name = id.split(".")
        config = {"materialized": "table", "post-hook": [{"sql": hook}], "store_failures": None}
        place = {"package_name": package, "original_file_path": "dbt_project.yml", "fqn": [package, name]}
        table = {"schema": "raw" if kind == "source" else "marts", "alias": name, "identifier": name}
        return {"resource_type": kind, "config": config | {"full_refresh": None}, "relation_name": name} | place | table

    return Manifest(
        {
            "nodes": {id: node(id) for id in parents},
            "sources": {id: node(id) for id in parents.values() if id.startswith("source")},
            "parent_map": {id: [parent] for id, parent in parents.items()},
            "child_map": {parent: [id for id in parents if parents[id] == parent] for parent in parents.values()},
            "macros": {},
        }
    )


def published(fingerprint, at="2024-02-01"):
    return Build(at, 1, [], [], fingerprint.digest)


def there(fingerprint, /, **changes):
    """Built and published."""
    tables = [("marts", id.split(".")[2]) for id in PARENTS]
    record = ["2024-02-01", fingerprint.digest]
    return replace(Found(fingerprint, False, published(fingerprint), record, None, True, tables), **changes)


def only(*nodes, skipped=(), **changes):
    return Plan([Step(frozenset(nodes))], **{"patches": True, "skipped_tests": frozenset(skipped)} | changes)


OLD = Fingerprint("code", "rows", sources={"orders": "1", "part": "1"}, graph=manifest().digest, passed=[TEST])
OLD = replace(OLD, finished_at="2024-02-01")
LOADED = replace(OLD, inputs="more rows", sources={"orders": "2", "part": "2"})
NEW_PARTS = replace(OLD, inputs="more parts", sources={"orders": "1", "part": "2"})
EDITED, WITH_VARIABLES = replace(OLD, code="new code"), replace(LOADED, sources={})
MINE, MINE_EDITED = replace(OLD, own={"mine": "1"}), replace(OLD, own={"mine": "2"})
FAILED, UNKNOWN = Fingerprint("code"), Fingerprint()
SMALL_TOWN, NOTHING = Growth(["town"], 0.1), Growth([], 0)
ROLLED_BACK = there(LOADED, published=published(OLD, "2024-01-01"), last_published=["2024-03-01", LOADED.digest])
WHOLE, AFRESH, BELOW_BOTH = Plan([Step()]), Plan([Step()], starts_afresh=True), only(*EVERYTHING)

CASES = {
    "a first run": (Wanted(OLD, "run"), Found(UNKNOWN), AFRESH),
    "a run with nothing new": (Wanted(OLD, "run"), there(OLD), Plan((), "unchanged")),
    "a run with a new load": (Wanted(LOADED, "run"), there(OLD), BELOW_BOTH),
    "a load into one table": (Wanted(NEW_PARTS, "run"), there(OLD), only(PARTS, WARNING, skipped=[TEST])),
    "another program wrote to a shared source": (
        Wanted(replace(NEW_PARTS, inputs=OLD.inputs), "run"),
        there(OLD, is_shared=True),
        only(PARTS, WARNING, skipped=[TEST]),
    ),
    "an engine cannot tell whether a table changed": (
        Wanted(replace(NEW_PARTS, sources={"part": "2"}), "run"),
        there(OLD, is_shared=True),
        BELOW_BOTH,
    ),
    "a load after a rollback is published whole": (
        Wanted(NEW_PARTS, "run"),
        there(OLD, published=published(OLD, "2024-01-01")),
        only(PARTS, WARNING, skipped=[TEST], patches=False),
    ),
    "a correction": (Wanted(NEW_PARTS, "run"), there(OLD, has_kept_its_loads=False), WHOLE),
    "a table was dropped": (Wanted(NEW_PARTS, "run"), there(OLD, tables=[("marts", "dim_parts")]), WHOLE),
    "a variable changed a model's settings": (Wanted(NEW_PARTS, "run"), there(replace(OLD, graph="other")), WHOLE),
    "a build with variables": (Wanted(WITH_VARIABLES), there(OLD), WHOLE),
    "the build after one with variables": (Wanted(NEW_PARTS), there(WITH_VARIABLES), WHOLE),
    "a run with new code": (Wanted(EDITED, "run"), there(OLD), AFRESH),
    "a run after a failed build": (Wanted(OLD, "run"), there(OLD, fingerprint=FAILED), WHOLE),
    "a run after plain dbt": (Wanted(OLD, "run"), there(OLD, fingerprint=UNKNOWN), AFRESH),
    "a run after damage to the published file": (Wanted(OLD, "run"), Found(OLD), WHOLE),
    "a run ends a rollback": (Wanted(LOADED, "run"), ROLLED_BACK, WHOLE),
    "nothing is new on a shared target": (Wanted(OLD, "run"), there(OLD, is_shared=True), Plan((), "unchanged")),
    "another program's rows were built, but not published": (
        Wanted(OLD, "run"),
        there(OLD, is_shared=True, published=published(OLD, "2024-01-01")),
        WHOLE,
    ),
    "a build always publishes": (Wanted(OLD), there(OLD), WHOLE),
    "a full refresh": (Wanted(OLD, full_refresh=True), there(OLD, growth=NOTHING), Plan([Step(full_refresh=True)])),
    "a small city's scrape": (
        Wanted(LOADED, "run"),
        there(OLD, growth=SMALL_TOWN),
        only(*EVERYTHING, scopes=["town"]),
    ),
    "a small city's scrape after a rollback": (
        Wanted(LOADED, "run"),
        there(OLD, growth=SMALL_TOWN, published=published(EDITED, "2024-01-01")),
        only(*EVERYTHING, scopes=["town"], patches=False),
    ),
    "a large city's scrape": (Wanted(LOADED, "run"), there(OLD, growth=Growth(["london"], 0.6)), BELOW_BOTH),
    "a scrape on a shared target": (Wanted(LOADED, "run"), there(OLD, growth=SMALL_TOWN, is_shared=True), BELOW_BOTH),
    "a schedule with nothing new": (Wanted(OLD, "schedule"), there(OLD), Plan([Step()], "unchanged")),
    "a schedule with a new load": (Wanted(LOADED, "schedule"), there(OLD), WHOLE),
    "a schedule with nothing published": (Wanted(OLD, "schedule"), Found(OLD), WHOLE),
    "a schedule with a user's sources": (Wanted(MINE, "schedule"), there(MINE), Plan([Step()], "if rows differ")),
    "a schedule keeps a rollback": (Wanted(LOADED, "schedule"), ROLLED_BACK, Plan([Step()], "rolled back")),
    "new code ends a rollback": (Wanted(EDITED, "schedule"), ROLLED_BACK, AFRESH),
    "a selection": (Wanted(OLD, selected=frozenset({MART})), there(OLD), Plan([Step(frozenset({MART}))])),
    "a selection after a load": (Wanted(LOADED, selected=frozenset({MART})), there(OLD), Plan([Step(EVERYTHING)])),
    "only the selection is refreshed": (
        Wanted(LOADED, selected=frozenset({STAGING}), full_refresh=True),
        there(OLD),
        Plan([Step(frozenset({PARTS, WARNING})), Step(frozenset({STAGING}), True), Step(frozenset({MART, TEST}))]),
    ),
    "an erasure keeps nothing": (Wanted(OLD, "run", is_erasing=True), there(OLD, growth=NOTHING), AFRESH),
    "an erasure ends a rollback": (Wanted(LOADED, "schedule", is_erasing=True), ROLLED_BACK, AFRESH),
}


@pytest.mark.parametrize(("wanted", "found", "plan"), CASES.values(), ids=CASES)
def test_the_plan(wanted, found, plan):
    assert make_plan(wanted, found, manifest) == plan


@pytest.mark.parametrize(
    ("own", "wanted", "plan"),
    [
        ({OWN: MART}, Wanted(MINE), only(OWN, skipped=[TEST])),
        ({OWN: "source.mine.written_by_others"}, Wanted(MINE, "run"), only(OWN, skipped=[TEST])),
        ({OWN: MART}, Wanted(MINE_EDITED, selected=frozenset({PARTS})), Plan([Step(frozenset({PARTS, OWN}))])),
        ({OWN: MART}, Wanted(MINE, selected=frozenset({PARTS})), Plan([Step(frozenset({PARTS}))])),
        ({OWN: "source.tpch.orders", STAGING: OWN}, Wanted(MINE), only(OWN, STAGING, MART, TEST)),
        ({OWN: MART, "test.mine.no selector names it": OWN}, Wanted(MINE), WHOLE),
    ],
)
def test_the_plan_with_a_users_models(own, wanted, plan):
    graph = manifest(PARENTS | own)
    assert make_plan(wanted, there(replace(MINE, graph=graph.digest)), lambda: graph) == plan


def test_a_hook_of_the_users_may_change_any_table():
    graph = manifest(hook="delete from {{ this }}")
    assert make_plan(Wanted(LOADED), there(replace(OLD, graph=graph.digest), growth=SMALL_TOWN), lambda: graph) == WHOLE


def test_a_run_with_nothing_new_asks_for_no_manifest():
    assert make_plan(Wanted(OLD, "run"), there(OLD), lambda: pytest.fail("dbt was started")).steps == ()
