"""Tests on running engines. `make test-engines` runs them; `-k postgres` picks one.

Each module under `servers` has `start(folder)`, a context manager that yields a `Server`. If MOONMART_TEST_TARGETS
names a TOML file with `[targets.ENGINE]`, that real service is used instead, with the credentials in the environment.

Whatever changes a server's subjects is a fixture here, which runs once for each server and returns what it saw. Each
leaves the published marts as the subject's own fixture built them, so the tests pass alone and in any order.
"""

import importlib
import json
import os
import shutil
import time
import tomllib
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
import tomlkit

from moonmart import BuildFailed, Mart, MoonmartError, provision, targets
from moonmart.dashboards import queries
from moonmart.superset import connections
from tests import tiny
from tests.engines.live import inputs
from tests.engines.live.servers import Server, target_of
from tests.support import cli, write

EMULATED = ("bigquery", "snowflake")
INCREMENTAL = {"airbnb": ("fct_reviews", "review_date"), "lastfm": ("fct_scrobbles", "date_key")}
"""A subject's incremental mart, and a date in it."""
# Trino takes as long as the rest together, so it has a test process to itself.
SERVERS = [pytest.param(name, marks=pytest.mark.xdist_group(str(name == "trino"))) for name in targets.engine_names()]


def real_service(engine):
    given = os.environ.get("MOONMART_TEST_TARGETS")
    return tomllib.loads(Path(given).read_text(encoding="utf-8"))["targets"].get(engine) if given else None


def traits(engine):
    """The words by which `only_on` can ask for this engine's server."""
    if real := real_service(engine):
        return {engine} if "user" in real else {engine, "roles"}
    return {engine, "emulator" if engine in EMULATED else "roles"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test is collected for a server only if that has a word of each of the test's `only_on` marks."""

    def applies(item):
        marks = item.iter_markers("only_on")
        return all(traits(item.callspec.params["server"]) & set(mark.args) for mark in marks)

    items[:] = filter(applies, items)


@pytest.fixture(scope="session")
def dbt_adapters():
    return targets.engine_names()


@pytest.fixture(scope="session", params=SERVERS)
def server(request, tmp_path_factory):
    """A running engine, and a workspace in which it is the target `shared`."""
    name, folder = request.param, tmp_path_factory.mktemp(request.param)
    module, real = importlib.import_module(f"tests.engines.live.servers.{name}"), real_service(name)
    started = nullcontext(Server(real, has_roles="roles" in traits(name))) if real else module.start(folder)
    with started as running, pytest.MonkeyPatch.context() as patch:
        for variable, value in running.environment.items():
            patch.setenv(variable, value)
        running.workspace = folder / "workspace"
        settings = {"targets": {"shared": running.settings}} | inputs.SETTINGS
        write(running.workspace / "moonmart.toml", tomlkit.dumps(settings))
        if running.has_roles:
            provision("shared", running.workspace, apply=True)
        yield running


@pytest.fixture(scope="session")
def rounds(tmp_path_factory):
    """Gives a subject's rounds of input."""
    return cache(lambda subject: getattr(inputs, subject)(tmp_path_factory.mktemp(subject)))


@pytest.fixture(scope="session")
def scrapes(rounds, tmp_path_factory):
    """Gives a workspace that has read Airbnb's scrapes, so that each server need not. It has sent and built nothing."""

    @cache
    def loaded(with_real_files):
        mart = Mart("airbnb", tmp_path_factory.mktemp("scrapes"))
        if with_real_files:
            shutil.copytree(loaded(False), mart.workspace.root, dirs_exist_ok=True)
        else:
            write(mart.workspace.settings_file, tomlkit.dumps(inputs.SETTINGS))
        for files, options in real_rounds() if with_real_files else rounds("airbnb"):
            mart.load(*files, **options)
        return mart.workspace.root

    return loaded


def real_rounds():
    folder = os.environ.get("MOONMART_TEST_DATA")
    return [([Path(folder, "airbnb/barossa-valley")], {})] if folder else []


def takes_real_files(subject, server):
    """They are too slow for an emulator."""
    return subject == "airbnb" and server.has_roles and bool(real_rounds())


@pytest.fixture(scope="session")
def on_duckdb(rounds, scrapes, tmp_path_factory):
    """Gives the mart of one DuckDB build of all that a server is given. Servers with the same input share it."""

    @cache
    def built(subject, with_real_files):
        mart = Mart(subject, tmp_path_factory.mktemp("reference"))
        if subject == "airbnb":
            shutil.copytree(scrapes(with_real_files), mart.workspace.root, dirs_exist_ok=True)
        return loaded_and_built(mart, rounds("feeds" if subject == "airbnb" else subject))

    return lambda subject, server: built(subject, takes_real_files(subject, server))


def loaded_and_built(mart, rounds):
    *earlier, (last_files, last_options) = rounds
    for files, options in earlier:
        mart.load(*files, **options)
    mart.run(*last_files, **last_options)
    return mart


def built(subject, server, rounds):
    """PostgreSQL also builds the first round alone.

    On the other engines a whole build costs far more, so their second builds are those of `bikes` and `caught_up`.
    """
    mart = Mart(subject, server.workspace, target="shared")
    if server.settings["engine"] == "postgres":
        (files, options), *rounds = rounds
        mart.run(*files, **options)
    return loaded_and_built(mart, rounds)


@pytest.fixture(scope="session")
def airbnb(server, rounds, scrapes):
    """PostgreSQL gets the scrapes round by round. The others get them at once, with the first of the two feeds."""
    if server.settings["engine"] == "postgres":
        ((first, _), *later), ((first_feed, _), second_feed) = rounds("airbnb"), rounds("feeds")
        return built("airbnb", server, [([*first, *first_feed], {}), *later, second_feed, *real_rounds()])
    loaded = scrapes(takes_real_files("airbnb", server))
    for folder in ("archive", "working"):
        shutil.copytree(loaded / folder, server.workspace / folder, dirs_exist_ok=True)
    return built("airbnb", server, rounds("feeds"))


@pytest.fixture(scope="session")
def lastfm(server, rounds):
    return built("lastfm", server, rounds("lastfm"))


@pytest.fixture(scope="session")
def tpch(server, rounds):
    return built("tpch", server, rounds("tpch"))


@pytest.fixture(scope="session")
def looked_up(lastfm):
    """Another program gives the artists a country, and the build is then rolled back.

    Gives the models that were built, and the numbers of those artists and of plays before, after and in the end.
    """
    asked = "select count(*), (select count(*) from fct_scrobbles) as plays from dim_artists where country = 'IS'"
    before = lastfm.query(asked).rows
    lookups = "select distinct artist_key, 'an id', 'IS', 2 from scrobbles"
    lastfm.query(f"insert into artist_lookups {lookups}", as_loader=True)
    lastfm.build()
    results = json.loads((lastfm.workspace.dbt_artefacts("lastfm", "shared") / "run_results.json").read_bytes())
    after = lastfm.query(asked).rows
    lastfm.rollback()
    return {result["unique_id"] for result in results["results"]}, [*before, *after, *lastfm.query(asked).rows]


@pytest.fixture(scope="session")
def caught_up(airbnb, lastfm, looked_up):
    """Each incremental mart loses its latest rows and is run again. Gives its size when built, cut and run again."""
    sizes = {}
    for mart in (airbnb, lastfm):
        table, day = INCREMENTAL[mart.subject.name]
        size = f"select count(*), max({day}) from {table}"
        (whole,) = mart.query(size, working=True).rows
        mart.query(f"delete from {table} where {day} = date '{whole[1]}'", working=True)
        (cut,) = mart.query(size, working=True).rows
        assert mart.dbt("--quiet", "run", "--select", "config.materialized:incremental") == 0
        sizes[table] = (whole, cut, *mart.query(size, working=True).rows)
    return sizes


@pytest.fixture(scope="session")
def unprovisioned(server):
    """The tiny subject is made after the set-up. Gives what a load says to that, and then sets it up."""
    project = Mart.new(tiny.NAME, server.workspace).workspace.dbt_project(tiny.NAME)
    tiny.write_models(project)
    for name, text in inputs.BIKES.items():
        write(project / name, text)
    if not server.has_roles:
        return None
    with pytest.raises(MoonmartError) as refusal:
        Mart(tiny.NAME, server.workspace, target="shared").load(tiny.delivery(server.workspace.parent, {1: 10}))
    provision("shared", server.workspace, apply=True)
    time.sleep(1.1)  # Trino reads its rules once a second.
    return refusal.value


@pytest.fixture(scope="session")
def bikes(server, unprovisioned):
    """It has published `inputs.FIRST_DOCKS`, and then `inputs.DOCKS`."""
    mart = Mart(tiny.NAME, server.workspace, target="shared")
    mart.run(tiny.delivery(server.workspace.parent, inputs.FIRST_DOCKS))
    mart.run(tiny.delivery(server.workspace.parent, inputs.DOCKS, day=2))
    return mart


@pytest.fixture(scope="session")
def dashboard(airbnb):
    """The rows of each query of Superset's dashboard."""
    source = connections.source(airbnb.workspace, "airbnb", "shared")
    return {
        one.query.stem: airbnb.query(
            f"select * from ({queries.render(one.query, name, source.dialect)}) as shown"
        ).records()
        for name, one in connections.dashboard(airbnb.workspace, source).dashboard.datasets.items()
        if one.query
    }


@pytest.fixture(scope="session")
def differences(bikes, tmp_path_factory):
    """What `diff` finds once the workspace has one station more than the target, and what the target then has."""
    Mart(tiny.NAME, bikes.workspace.root).load(tiny.delivery(tmp_path_factory.mktemp("diff"), {4: 40}, day=3))
    return bikes.diff(), bikes.query(inputs.STATIONS, as_loader=True).rows


@pytest.fixture(scope="session")
def sent_again(bikes, differences, tmp_path_factory):
    """A load with a faulty station is cut off just after its rows have arrived, and is then repeated."""
    engine, delivery = type(target_of(bikes).engine), tiny.delivery(tmp_path_factory.mktemp("again"), {5: -1}, day=4)
    append = engine.append

    def cut_off(self, role, schema, table, *rest):
        append(self, role, schema, table, *rest)
        if table == "stations":
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(engine, "append", cut_off)
        bikes.load(delivery)
    bikes.load(delivery)
    return bikes.query(inputs.STATIONS, as_loader=True).rows


@pytest.fixture(scope="session")
def failed_build(bikes, sent_again):
    with pytest.raises(BuildFailed) as failure:
        bikes.build()
    built = bikes.query(inputs.STATIONS, working=True).rows
    return SimpleNamespace(message=str(failure.value), built=built, published=tiny.docks(bikes))


@pytest.fixture(scope="session")
def rollbacks(bikes, failed_build):
    """The published stations and their history after each of two rollbacks."""
    seen = []
    for _ in range(2):
        bikes.rollback()
        seen.append((tiny.docks(bikes), tiny.seen(bikes)))
    return seen


@pytest.fixture(scope="session")
def debugged(server, bikes):
    return cli("debug", tiny.NAME, "--target", "shared", "--workspace", server.workspace)


@pytest.fixture(scope="session")
def protected(server, bikes, rollbacks):
    """On an emulator, `stations` has a row policy during the first of two rollbacks. Gives its rows and policies."""
    if "emulator" not in traits(name := server.settings["engine"]):
        return None
    engine, seen = target_of(bikes).engine, []
    with importlib.import_module(f"tests.engines.live.servers.{name}").row_policy(engine, "stations") as policies:
        bikes.rollback()
        seen.append(tiny.docks(bikes))
        left = policies()
    bikes.rollback()
    return [*seen, tiny.docks(bikes)], left


@pytest.fixture(scope="session")
def every_command(dashboard, tpch, caught_up, protected, debugged):
    """All of the above have run, so the workspace and an emulator's record hold all that they can."""
