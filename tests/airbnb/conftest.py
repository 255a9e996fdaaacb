"""One build of Airbnb for all the test modules that only read marts. A build takes seconds, and a city next to nothing.

A module takes part by defining `load_cities`, and `SETTINGS` if its cities need any:

    SETTINGS = "[airbnb.cities.my-town]\\nreview_rate = 0.25"

    def load_cities(mart, folder):
        mart.load(write_scrape(folder, "my-town", "2024-01-01", listings=[listing(1)]))

    def test_it_has_one_listing(cities):
        assert rows(cities.mart, "select listing_id from dim_listings_cleansed") == [(1,)]

Each city's name belongs to one module. Only the modules that pytest has selected are loaded.
"""

import json
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pytest
from filelock import FileLock

from moonmart import Mart
from tests.support import Told, published_file, rows, write


@dataclass(frozen=True)
class Cities:
    mart: Mart
    """The published marts and the report, with the rows of this module's cities alone. It cannot load or build."""
    marts: duckdb.DuckDBPyConnection
    """The same marts, for a module that makes hundreds of queries."""
    names: list[str]
    folder: Path
    """The one that `load_cities` was given."""
    workspace: Path
    """Where all modules' cities were built. A test may read it, and must not change it."""
    told: str
    """The messages of all loads and of the build."""


def build(root, modules):
    """Returns the messages, and each module's cities. A module that skips while it loads has none."""
    write(root / "workspace/moonmart.toml", "\n".join(getattr(module, "SETTINGS", "") for module in modules))
    mart, names = Mart("airbnb", root / "workspace", messages=(told := Told())), {}
    for module in modules:
        known = len(mart.status().loads)
        with suppress(pytest.skip.Exception):
            module.load_cities(mart, root / module.__name__)
            loaded = {entry.scope for entry in mart.status().loads[known:]}
            assert not loaded & set().union(*names.values()), f"{module.__name__} loads another module's city"
            names[module.__name__] = sorted(loaded)
    mart.run()
    return {"told": told.text, "names": names}


@pytest.fixture(scope="session")
def shared_build(request, tmp_path_factory, worker_id):
    """Under xdist, the first worker that needs it builds it, in the folder that all workers share."""
    base = tmp_path_factory.getbasetemp()
    root = (base if worker_id == "master" else base.parent) / "shared-build"
    modules = {item.module for item in request.session.items if "shared_build" in item.fixturenames}
    with FileLock(root.with_suffix(".lock")):
        if not (record := root / "built.json").exists():
            shutil.rmtree(root, ignore_errors=True)  # Another worker may have failed halfway.
            write(record, json.dumps(build(root, sorted(modules, key=lambda module: module.__name__))))
    return root, json.loads(record.read_bytes())


@pytest.fixture(scope="module")
def cities(request, shared_build, tmp_path_factory):
    (root, built), module = shared_build, request.module.__name__
    if module not in built["names"]:
        pytest.skip("load_cities skipped")
    whole, mart = Mart("airbnb", root / "workspace"), Mart("airbnb", tmp_path_factory.mktemp("cities"))
    published = write(mart.workspace.published("airbnb"), whole.workspace.published("airbnb").read_bytes())
    with duckdb.connect(published) as marts:
        for (table,) in rows(whole, "show tables"):
            marts.execute(f"delete from marts.{table} where not list_contains($1, city)", [built["names"][module]])
    mart.report()
    with published_file(mart) as marts:
        yield Cities(mart, marts, built["names"][module], root / module, whole.workspace.root, built["told"])
