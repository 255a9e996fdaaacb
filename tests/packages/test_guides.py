"""Each guide's commands print what the guide shows. The guide to the course has a module of its own."""

import shutil

from tests.packages.guides import GUIDES, follow
from tests.packages.team import running_postgres


def test_no_guide_is_left_out():
    followed = {"city", "policy", "own-files", "own-models", "shared-database", "course"}
    assert {path.stem for path in GUIDES.iterdir()} == followed


def test_study_a_city(real_data, tmp_path):
    for day in ("2022-09-21", "2023-09-22", "2024-07-28"):
        shutil.copytree(real_data / "airbnb/barossa-valley" / day, tmp_path / "scrapes/barossa-valley" / day)
    assert follow("city.md", tmp_path) == []


def test_weigh_a_policy(real_data, tmp_path):
    shutil.copytree(real_data / "airbnb/mid-north-coast", tmp_path / "scrapes/mid-north-coast")
    assert follow("policy.md", tmp_path) == []


def test_keep_your_own_files(tmp_path):
    assert follow("own-files.md", tmp_path) == [2]  # The file with the renamed column is stopped.


def test_add_your_own_models(tmp_path):
    assert follow("own-models.md", tmp_path) == [1]  # `lint` finds the capitals.


def test_move_to_a_shared_database(tmp_path, tmp_path_factory, monkeypatch):
    with running_postgres(tmp_path_factory.mktemp("postgres")) as server:
        for name, password in server.environment.items():
            monkeypatch.setenv(name.replace("SHARED", "TEAM"), password)

        def with_this_server(text):
            address = f'"127.0.0.1"\nport = {server.settings["port"]}'
            return text.replace('"db.example.org"', address).replace('admin_user = "postgres"', 'admin_user = "boss"')

        assert follow("shared-database.md", tmp_path, with_this_server) == []
