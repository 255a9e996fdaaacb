"""The package works when installed outside the checkout, and writes nothing into itself."""

import os
import subprocess
import sys

import pytest

from moonmart import Mart
from moonmart.transform.manifest import BUNDLED
from tests.support import ROOT, cli, rows

pytestmark = pytest.mark.slow


def install(requirement, target):
    options = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-compile", "--target", target]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, requirement], check=True)
    return {path.relative_to(target) for path in (target / "moonmart").rglob("*")}


def test_the_demo_runs_from_a_wheel(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    site = tmp_path / "site"
    installed = install(next(tmp_path.glob("*.whl")), site)
    assert {path.relative_to(BUNDLED.parent.parent) for path in BUNDLED.rglob("*")} <= installed
    environment = {
        "PYTHONPATH": str(site),
        "PYTHONDONTWRITEBYTECODE": "1",
        "MOONMART_WORKSPACE": str(tmp_path / "real"),
    }
    result = cli("demo", cwd=tmp_path, env=os.environ | environment)
    assert result.returncode == 0, result.stderr
    assert {path.relative_to(site) for path in (site / "moonmart").rglob("*")} == installed
    assert not (tmp_path / "real").exists()
    demo = Mart("airbnb", tmp_path / "warehouse-demo")
    assert rows(demo, "select city, count(*) from dim_scrapes group by all order by all") == [
        ("synthetic-lunaport", 8),
        ("synthetic-selene-bay", 8),
    ]
    assert rows(demo, "select min(new_listings) > 0, min(exited_listings) > 0 from mart_listing_churn") == [
        (True, True)
    ]
