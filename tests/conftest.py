import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

from moonmart import Mart
from tests import browser, forked_dbt
from tests.support import ROOT, Told, real_files

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=200, database=None)
settings.load_profile("seeded")

os.environ.pop("MOONMART_WORKSPACE", None)
os.environ |= {"DO_NOT_TRACK": "1", "AWS_EC2_METADATA_DISABLED": "true", "NO_PROXY": "127.0.0.1"}
os.environ["XDG_CACHE_HOME"] = str(ROOT / ".cache/user")

# Importing every test module makes millions of objects and no garbage, so the collector is told to pass over them.
gc.set_threshold(100_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session")
def dbt_adapters():
    return ["postgres"]


@pytest.fixture(scope="session", autouse=True)
def dbt_server(dbt_adapters):
    with forked_dbt.serving(dbt_adapters):
        yield


@pytest.fixture(scope="session")
def real_data():
    return real_files()


@pytest.fixture(scope="module")
def chromium():
    with browser.chromium() as started:
        yield started


@pytest.fixture
def open_report(chromium):
    """Opens a mart's report, or a file, without a network, and fails the test on any console error or request."""
    reports = []

    def opened(source, address="", **device):
        path = source if isinstance(source, Path) else source.workspace.report(source.subject.name)
        reports.append(browser.OpenReport(chromium, path, address, **device))
        return reports[-1]

    yield opened
    for report in reports:
        report.page.close()
    assert [problem for report in reports for problem in report.problems] == []


@pytest.fixture
def told():
    return Told()


@pytest.fixture
def mart(tmp_path, told):
    """Airbnb in an empty workspace."""
    return Mart("airbnb", tmp_path / "workspace", messages=told)
