"""The bundled dbt projects stay readable: one-way layers, short chains, little Jinja, few hooks, visible keys."""

import json
import re
from functools import cache

import pytest

from moonmart import Mart, subjects
from moonmart.transform.manifest import Manifest
from scripts import write_reference

SUBJECTS = ["airbnb", "lastfm", "tpch"]
LAYERS = ["staging", "intermediate", "core marts", "marts built on those"]
FINDINGS = ["int_finding_points", "int_finding_changes", "mart_findings"]
"""These sum the other marts up, so they come after all the layers, and nothing may read them."""
KEYLESS = {
    "airbnb": {
        "int_neighbourhood_shapes",
        "stg_rule_sides",
        "stg_licence_register",
        "stg_night_caps",
        "stg_scrape_neighbourhoods",
        "stg_scrape_reviews",
    },
    "lastfm": {"stg_scrobbles"},
    "tpch": {"stg_part_suppliers"},
}
TAG = re.compile(r"\{[{%#]")
INPUT = re.compile(r"\{\{ (?:ref|source)\(")
IMPORT = re.compile(r"^    select \* from \{\{ ref\('\w+'\) \}\}$", re.MULTILINE)


@pytest.fixture(scope="module")
def manifest_of(tmp_path_factory):
    """A subject's manifest, parsed without a warning."""
    workspace = tmp_path_factory.mktemp("shape")

    @cache
    def parse(subject):
        assert Mart(subject, workspace).dbt("parse", "--warn-error") == 0
        return json.loads((workspace / "dbt" / subject / "target/manifest.json").read_bytes())

    return parse


@pytest.fixture(scope="module")
def nodes_of(manifest_of):
    """A subject's models, seeds and snapshots, by their ids in dbt's manifest."""
    built = ("model", "seed", "snapshot")
    return lambda subject: {id: n for id, n in manifest_of(subject)["nodes"].items() if n["resource_type"] in built}


def test_the_page_of_marts_has_their_descriptions(manifest_of):
    assert write_reference.generated_part("marts.md") == write_reference.of_marts(manifest_of), "Run `make reference`."


def without_findings(nodes):
    others = {id: node for id, node in nodes.items() if node["name"] not in FINDINGS}
    assert [parent for node in others.values() for parent in parents(node, nodes) if parent["name"] in FINDINGS] == []
    return others


@pytest.fixture(scope="module")
def airbnb_models(nodes_of):
    return [node for node in nodes_of("airbnb").values() if node["resource_type"] == "model"]


def layer(node):
    if node["resource_type"] != "model":
        return "staging"
    if node["fqn"][1] != "marts":
        return node["fqn"][1]
    return "core marts" if node["name"].startswith(("dim_", "fct_")) else "marts built on those"


def parents(node, nodes):
    return [nodes[id] for id in node["depends_on"].get("nodes", ()) if id in nodes]


@pytest.mark.parametrize("subject", SUBJECTS)
def test_no_model_reads_a_later_layer(nodes_of, subject):
    nodes = without_findings(nodes_of(subject))
    assert {layer(node) for node in nodes.values()} == set(LAYERS)
    backwards = [
        f"{node['name']} reads {parent['name']}"
        for node in nodes.values()
        for parent in parents(node, nodes)
        if LAYERS.index(layer(parent)) > LAYERS.index(layer(node))
    ]
    assert backwards == []


@pytest.mark.parametrize("subject", SUBJECTS)
def test_no_chain_before_the_findings_is_longer_than_ten_models(nodes_of, subject):
    nodes = without_findings(nodes_of(subject))

    @cache
    def chain_to(id):
        chains = [chain_to(parent["unique_id"]) for parent in parents(nodes[id], nodes)]
        return [*max(chains, key=len, default=[]), nodes[id]["name"]]

    longest = max(map(chain_to, nodes), key=len)
    assert len(longest) <= 10, " > ".join(longest)


def test_airbnbs_models_are_mostly_plain_sql(airbnb_models):
    code = "\n".join(model["raw_code"] for model in airbnb_models)
    hundreds_of_lines = len(code.splitlines()) / 100
    tags, inputs = len(TAG.findall(code)), len(INPUT.findall(code))
    assert tags / hundreds_of_lines < 10
    assert (tags - inputs) / hundreds_of_lines < 5


def test_no_loop_or_variable_hides_a_column_of_airbnbs_models(airbnb_models):
    assert [model["name"] for model in airbnb_models if re.search(r"\{%-? *(for|set)\b", model["raw_code"])] == []


def test_airbnbs_models_name_their_inputs_in_import_ctes(airbnb_models):
    buried = [
        model["name"]
        for model in airbnb_models
        if len(IMPORT.findall(model["raw_code"])) != model["raw_code"].count("{{ ref(")
    ]
    assert buried == []


def test_of_airbnbs_models_only_the_reviews_have_hooks(airbnb_models):
    hooked = [model["name"] for model in airbnb_models if model["config"]["pre-hook"] or model["config"]["post-hook"]]
    assert hooked == ["fct_reviews"]


@pytest.mark.parametrize("subject", SUBJECTS)
def test_dbt_infers_the_tested_key_of_every_model_that_has_one(manifest_of, subject):
    manifest = Manifest(manifest_of(subject))
    models = [node for node in manifest.nodes.values() if node["resource_type"] == "model"]
    inferred = {model["name"]: set(model["primary_key"]) for model in models}
    assert inferred == {model["name"]: set(manifest.key_of(model)) for model in models}
    assert {name for name, key in inferred.items() if not key} == KEYLESS[subject]


@pytest.mark.parametrize("subject", SUBJECTS)
def test_no_test_of_a_mart_is_left_to_development(manifest_of, subject):
    nodes = manifest_of(subject)["nodes"]
    tested = {layer(nodes[node["attached_node"]]) for node in nodes.values() if "development" in node["tags"]}
    assert tested == {"staging", "intermediate"}


@pytest.mark.parametrize("subject", ["airbnb", "lastfm"])
def test_sources_declare_the_raw_tables_columns_and_types(manifest_of, subject):
    """An absent table is made up from its declaration."""
    declared = {
        source["name"]: {name: column["data_type"].replace(" ", "") for name, column in source["columns"].items()}
        for source in manifest_of(subject)["sources"].values()
    }
    assert declared == {
        table.name: {name: type.replace("varchar", "string").replace(" ", "") for name, type in table.columns.items()}
        for table in subjects.get(subject).raw_tables.tables
    }


@pytest.mark.parametrize("subject", SUBJECTS)
def test_exposures_lead_to_the_report_and_the_dashboard(manifest_of, subject, tmp_path):
    urls = {exposure["name"]: exposure["url"] for exposure in manifest_of(subject)["exposures"].values()}
    workspace = Mart(subject, tmp_path).workspace
    assert (workspace.docs_site(subject) / urls[f"{subject}_report"]).resolve() == workspace.report(subject)
    assert urls[f"{subject}_superset"] == f"http://127.0.0.1:8088/superset/dashboard/{subject}/"
