"""What workspaces share through the user's cache folder."""

import json
import shutil
import sys

import pytest

from moonmart import Mart, cache
from tests import tiny
from tests.support import rows, write

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME moves the folder on Linux"),
]
MODEL = "model.tpch.fct_orders"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/moonmart"


def test_a_new_workspace_builds_from_the_parse_of_one_that_is_gone(tmp_path, folder):
    first, second = Mart("tpch", tmp_path / "first"), Mart("tpch", tmp_path / "second")
    parsed_at = first.manifest().nodes[MODEL]["created_at"]
    shutil.rmtree(first.workspace.root)
    assert not any(str(tmp_path).encode() in path.read_bytes() for path in folder.iterdir())
    second.run(scale=0.001)
    built = json.loads((second.workspace.dbt_project("tpch") / "target/manifest.json").read_bytes())
    assert built["nodes"][MODEL]["created_at"] == parsed_at
    assert rows(second, "select count(*) from fct_orders") == [(1500,)]
    assert not first.workspace.root.exists()


@pytest.mark.parametrize("place", ["own project", "managed project", "environment"])
def test_nothing_of_a_users_project_or_environment_is_shared(tmp_path, folder, monkeypatch, place):
    left_by_the_last_release = write(folder / "parse-0123.msgpack", "hunter2")
    mart = tiny.make(tmp_path / "workspace") if place == "own project" else Mart("tpch", tmp_path / "workspace")
    monkeypatch.setenv("DBT_ENV_CUSTOM_ENV_TOKEN" if place == "environment" else "TOKEN", "hunter2")
    if place != "environment":
        write(mart.write_project() / "models/secret.sql", "{{ config(meta={'token': env_var('TOKEN')}) }} select 1")
    assert "hunter2" in json.dumps(mart.manifest().document)
    assert list(cache.shared().folder.iterdir()) == []
    assert not left_by_the_last_release.exists()


def test_a_folder_that_cannot_be_made_is_an_empty_cache(folder):
    write(folder, "a file")
    cache.shared().write("name", b"content")
    assert cache.shared().read("name") is None


def test_the_folder_does_not_grow_without_end(folder):
    for number in range(80):
        cache.shared().write(str(number), b"content")
    assert (len(list(folder.iterdir())), cache.shared().read("79")) == (50, b"content")
