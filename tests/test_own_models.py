"""Goes from `moonmart new` to a published mart, a diff and lint."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from moonmart import Mart, Refused
from moonmart.team.lint import broken_conventions
from tests.support import ROOT, cli, rows, saved, working, write

pytestmark = pytest.mark.slow

START = """moonmart new sales --extends tpch
moonmart run tpch
moonmart query tpch "select * from sales_example order by region_name" --format csv"""
PAGE = (ROOT / "docs/reference/own-projects.md").read_text(encoding="utf-8")
(BRING_A_TABLE,) = re.findall(r"```sh\n(moonmart query .*?)```", PAGE, re.S)


def follow(tpch, block):
    home = tpch.workspace.root.parent
    for line in block.splitlines():
        result = cli(*shlex.split(line)[1:], cwd=home, env=os.environ | {"HOME": str(home)})
        assert result.returncode == 0, result.stderr
    assert not (home / ".dbt").exists()
    return result.stdout


@pytest.fixture(scope="module")
def first_block(tmp_path_factory):
    """What the first commands print, and the workspace after them."""
    mart = Mart("tpch", tmp_path_factory.mktemp("own") / "warehouse")
    mart.load(scale=0.001)
    return follow(mart, START), saved(mart)


@pytest.fixture
def tpch(first_block):
    return first_block[1]()


@pytest.fixture
def project(tpch):
    return tpch.workspace.dbt_project("sales")


@pytest.fixture
def generated(tpch, project):
    """Adds the manual's generated staging model, and a further package."""
    write(tpch.workspace.root.parent / "rents.csv", 'Ward Name,order,"{{ 1 + 1 }} ""x"""\nMitte,1,2\n')
    follow(tpch, BRING_A_TABLE)
    package = tpch.workspace.root / "dbt/helpers"
    write(package / "dbt_project.yml", "name: helpers\nversion: '1.0.0'")
    write(package / "macros/answer.sql", "{% macro answer() %}42{% endmacro %}")
    write(project / "packages.yml", (project / "packages.yml").read_text() + "  - local: ../helpers\n")


def test_a_new_project_has_a_published_mart_of_ones_own(tpch, first_block):
    printed = first_block[0]
    counts = rows(tpch, "select region_name, count(*) from dim_customers group by all order by all")
    assert printed.splitlines() == ["region_name,row_count", *(f"{name},{count}" for name, count in counts)]


def test_diff_reports_exactly_the_rows_that_a_change_alters(tpch, project):
    before = dict(rows(tpch, "from sales_example"))
    asia = before["ASIA"]
    model = project / "models/marts/sales_example.sql"
    original = model.read_text()
    write(
        model,
        f"select region_name, row_count + (region_name = 'ASIA')::int as row_count from ({original}) "
        "where region_name <> 'AFRICA' union all select '`|@moon', 1",
    )
    result = cli("diff", "tpch", "--format", "markdown", "--workspace", tpch.workspace.root)
    assert [line for line in result.stdout.splitlines() if line and "---" not in line] == [
        "| mart | added | removed | changed | columns |",
        "| ` sales_example ` | 1 | 1 | 1 |  |",
        "| mart | sample | key | values |",
        "| ` sales_example ` | ` added ` | `` region_name=`\\|@moon `` |  |",
        f"| ` sales_example ` | ` changed ` | ` region_name=ASIA ` | ` row_count: {asia} → {asia + 1} ` |",
        "| ` sales_example ` | ` removed ` | ` region_name=AFRICA ` |  |",
    ]
    assert dict(rows(tpch, "from sales_example")) == before


def test_generated_staging_and_a_further_package_build_and_odd_names_stay_text(tpch, project, generated):
    write(
        project / "models/intermediate/int_rents.sql",
        "select *, {{ helpers.answer() }} as n from {{ ref('stg_council__rents') }}",
    )
    assert tpch.dbt("--quiet", "run", "--select", "+int_rents") == 0
    assert tpch.query("from int_rents", working=True).records() == [
        {"ward_name": "Mitte", "order_value": 1, "column_1_1_x": 2, "n": 42}
    ]
    with pytest.raises(Refused, match="already there"):
        tpch.codegen("sales", ["council.rents"])
    assert working(tpch, "select count(*) from council.rents") == [(1,)]


def test_plain_dbt_works_in_the_users_project(project):
    command = [Path(sys.executable).with_name("dbt"), "build", "--select", "sales_example"]
    result = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout


def test_lint_finds_only_what_is_wrong(tpch, project, generated):
    write(
        project / "models/marts/sloppy.sql",
        "{{ config(contract={'enforced': false}) }}\nSELECT 1 as n from {{ source('tpch', 'region') }}\n",
    )
    problems = tpch.lint()
    assert [problem for problem in problems if "sloppy" not in problem] == []
    for fault in ("only staging calls source", "enforced contract", "test of its key", "its grain", "CP01"):
        assert any(fault in problem for problem in problems), fault


def test_lint_mends_and_reports_only_the_files_that_it_is_given(tpch, project):
    shouting = "SELECT 1 as n\n"
    named, other = (write(project / f"models/intermediate/{name}.sql", shouting) for name in ("named", "other"))
    problems = tpch.lint(named, fix=True)
    assert (named.read_text(), other.read_text()) == (shouting.lower(), shouting)
    assert [problem.split(":")[0] for problem in problems] == [f"{project.name}/models/intermediate/named.sql"]
    assert "its grain" in problems[0]
    with pytest.raises(Refused, match="holds no file of"):
        tpch.lint(project / "models/absent.sql")


def test_each_convention_can_fail(tpch):
    cases = {
        "stg_orders": ({"refs": ["x"]}, "never calls ref"),
        "stg_customers": ({"raw_code": "select 1 from a join b"}, "neither joins"),
        "fct_orders": ({"raw_code": "{{ target.type }}"}, "target.type"),
        "dim_customers": ({"columns": {"x": {"description": ""}}}, "each column"),
    }
    manifest = json.loads((tpch.workspace.dbt_project("tpch") / "target/manifest.json").read_bytes())
    for model, (change, _) in cases.items():
        manifest["nodes"][f"model.tpch.{model}"] |= change
    problems = list(broken_conventions(manifest, {"tpch"}))
    found = {
        model: [fault in problem for problem in problems if model in problem] for model, (_, fault) in cases.items()
    }
    assert (found, len(problems)) == ({model: [True] for model in cases}, len(cases))


def test_the_workflows_pass_actionlint(project):
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not on the path")
    workflows = sorted(project.glob(".github/workflows/*.yml"))
    result = subprocess.run(["actionlint", *workflows], capture_output=True, text=True, check=False)
    assert (len(workflows), result.returncode, result.stdout) == (3, 0, "")


@pytest.mark.parametrize("name", ["sales", "tpch", "../x", "{{x}}"])
def test_a_taken_or_odd_name_is_refused(tpch, name):
    with pytest.raises(Refused):
        tpch.new_project(name)
