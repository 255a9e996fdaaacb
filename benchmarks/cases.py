"""One round of each case, as figures: a label, what was measured, and its target or None."""

import os
import re
import shutil
import sys
import sysconfig
from contextlib import contextmanager
from pathlib import Path

import tomlkit

from benchmarks.feed import write_feed
from benchmarks.monthly import write_month
from benchmarks.plays import write_plays
from benchmarks.scrapes import FILES, Size, read_csv, write_scrape
from benchmarks.timing import HOME, duckdb_script, fresh, moonmart, python, released, timed
from moonmart import Mart, provision, sql
from tests import browser
from tests.engines.live.servers import postgres, target_of, trino

BERLIN, LONDON, SMALL = Size(17_500, 430_000), Size(90_000, 2_300_000), Size(300, 5_000)
TOWN = Size(5_000, 20_000, calendar_step=29)


def real():
    return Path(os.environ["MOONMART_TEST_DATA"], "airbnb/singapore/2023-09-23")


def scrape(city, size, number=0, shrink=1):
    """Cities such as `town-0` and `town-1` have the same files, which are written once."""
    root, first = HOME / f"inputs-{shrink}", re.sub(r"-\d+$", "-0", city)
    written = write_scrape(real(), root, first, size.divided(shrink), number)
    if not (folder := root / city / written.name).exists():
        shutil.copytree(written, folder, copy_function=os.link)
    return folder


def floor(folder):
    """DuckDB reading the three gzip files into tables, and nothing else."""
    return duckdb_script("; ".join(f"create table {n} as from {read_csv(folder / f'{n}.csv.gz')})" for n in FILES))


def against(label, timing, base, base_name, ratio=None, gigabytes=None):
    yield f"{label}, seconds", timing.seconds, None
    yield f"{label}, times {base_name}", timing.seconds / base.seconds, ratio
    yield f"{label}, GB", timing.gigabytes, gigabytes


def warm_up():
    """The first run on a machine fills the cache, for either version."""
    for command in (released, moonmart):
        command(fresh(), "run", "airbnb", scrape("small-0", SMALL))


def small(shrink):
    arguments = ("run", "airbnb", scrape("small-0", SMALL))
    base = released(fresh(), *arguments)
    one = moonmart(fresh(), *arguments)
    yield from against("One small scrape", one, base, "the release", 0.7)
    folders = [scrape(f"small-{city}", SMALL, number) for city in range(max(10 // shrink, 1)) for number in range(8)]
    yield from against("80 small scrapes", moonmart(fresh(), "run", "airbnb", *folders), one, "one", 3)


def interfaces(shrink):
    """A small city's second scrape, through each way in. Dagster's job runs in one process, without its web server."""
    first, second = (scrape("small-0", SMALL, number) for number in range(2))
    load = "from moonmart import Mart; Mart('airbnb', sys.argv[1]).{}(sys.argv[2])\n".format
    defined = "from moonmart.orchestration import definitions; jobs = definitions(sys.argv[1], subjects=['airbnb'])\n"
    job = "jobs.resolve_job_def('airbnb_build_job').execute_in_process()"

    def workspace():
        moonmart(folder := fresh(), "run", "airbnb", first)
        return folder

    base = moonmart(workspace(), "run", "airbnb", second)
    yield "A small city's next scrape, seconds", base.seconds, None
    yield from against("The same in Python", python(load("run"), workspace(), second), base, "the command")
    python(defined, folder := workspace())
    yield from against("The same in Dagster", python(load("load") + defined + job, folder, second), base, "the command")


def lint(shrink):
    moonmart(workspace := fresh(), "new", "mine", "--extends", "airbnb")
    for name in ("dim_scrapes", "dim_cities"):  # They lack descriptions, so lint exits with 1.
        (workspace / f"dbt/mine/models/intermediate/int_{name}.sql").write_text(
            f"select city from {{{{ ref('{name}') }}}}\n"
        )
    yield "`lint` of three models, CPU seconds", moonmart(workspace, "lint", "airbnb", status=1).cpu_seconds, 15


def feed(shrink):
    def first_and_next(command):
        first = command(workspace := fresh(), "run", "airbnb", folder)
        more = "select listing_id, date + interval 1 day, 'Ada', comments, sentiment from raw_reviews limit 100"
        command(workspace, "query", "airbnb", "--working", f"insert into raw_reviews {more}")
        return first, command(workspace, "run", "airbnb")

    folder = write_feed(real(), HOME / f"inputs-{shrink}", 410_000 // shrink)
    base, ours = first_and_next(released), first_and_next(moonmart)
    yield from against("The feed", ours[0], base[0], "the release", 0.6)
    yield from against("The feed, after 100 more reviews", ours[1], base[1], "the release", 0.4)


def london(shrink):
    folders = [scrape("london", LONDON, number, shrink) for number in range(2)]
    base, workspace = floor(folders[0]), fresh()
    yield "London's floor, seconds", base.seconds, None
    first = moonmart(workspace, "run", "airbnb", folders[0])
    yield from against("London, first scrape", first, base, "the floor", 2.5, 2.5)
    yield from reading_reviews(workspace)
    second = moonmart(workspace, "run", "airbnb", folders[1])
    yield from against("London, next scrape", second, base, "the floor", 2)
    for words in (["run", "airbnb", folders[1]], ["status"], ["query", "airbnb", "from dim_scrapes"], ["--help"]):
        yield f"`{words[0]}` with nothing new, seconds", moonmart(workspace, *words).seconds, 1
    yield "`build` with nothing new, seconds", moonmart(workspace, "build", "airbnb").seconds, None
    town = scrape("small-0", SMALL)
    beside = moonmart(workspace, "run", "airbnb", town)
    yield from against("A small city beside London", beside, moonmart(fresh(), "run", "airbnb", town), "alone", 1.4)


def reading_reviews(workspace):
    published, file = sql.literal(workspace / "published/airbnb.duckdb"), HOME / "reviews.csv"
    base = duckdb_script(f"attach {published} as p (read_only); copy p.marts.fct_reviews to {sql.literal(file)}")
    query = moonmart(workspace, "query", "airbnb", "from fct_reviews", "--format", "csv")
    yield from against("`query` of London's reviews", query, base, "`copy`", 1.5, 1)
    export = moonmart(workspace, "export", "airbnb", "fct_reviews", file)
    yield from against("`export` of London's reviews", export, base, "`copy`", 1.5, 1)
    file.unlink()


def eighth(shrink):
    folders = [scrape("london", LONDON, number, shrink) for number in range(8)]
    base, workspace = floor(folders[0]), fresh()
    moonmart(workspace, "run", "airbnb", *folders[:-1])
    last = moonmart(workspace, "run", "airbnb", folders[-1])
    yield from against("London, eighth scrape", last, base, "the floor", 2.8, 3)


def diff(shrink):
    def with_a_small_change(command):
        command(workspace, "new", "mine", "--extends", "airbnb")
        command(workspace, "run", "airbnb", scrape("london", LONDON, 0, shrink))
        (workspace / "dbt/mine/models/marts/answer.sql").write_text(
            "{{ config(contract={'enforced': false}) }} select count(*) as scrapes from {{ ref('dim_scrapes') }}"
        )
        return command(workspace, "diff", "airbnb"), command(workspace, "build", "airbnb")

    workspace = fresh()
    base, base_build = with_a_small_change(released)
    workspace = fresh()
    preview, build = with_a_small_change(moonmart)
    yield from against("`diff` of a model of one's own", preview, base, "the release", 0.4)
    yield from against("`build` of a model of one's own", build, base_build, "the release", 0.45)
    model = workspace / "dbt/airbnb/models/marts/reviews/mart_review_languages.sql"
    model.write_text(model.read_text().replace("(unknown)", "(none)"))
    yield from against("`diff` of one of moonmart's", moonmart(workspace, "diff", "airbnb"), base, "the release", 0.4)


def cities(shrink):
    count = max(100 // shrink, 10)
    folders = [scrape(f"town-{city}", TOWN, number, shrink) for city in range(count) for number in range(8)]
    tenth = moonmart(fresh(), "run", "airbnb", *folders[: len(folders) // 10])
    whole = moonmart(workspace := fresh(), "run", "airbnb", *folders)
    yield from against("100 cities of 8 scrapes", whole, tenth, "ten cities", 10)
    report = workspace / "reports/airbnb.html"
    yield "Their report, MB", report.stat().st_size / 1e6, 15
    with browser.chromium() as chromium:
        page = browser.OpenReport(chromium, report).page
        yield "Its first screen, seconds", page.evaluate("performance.now()") / 1000, 2
    arguments = ("run", "airbnb", scrape("town-0", TOWN, 8, shrink))
    yield from against("One more scrape", moonmart(workspace, *arguments), moonmart(fresh(), *arguments), "alone", 2)


def berlin(shrink):
    folder = scrape("berlin", BERLIN, 0, shrink)
    yield from against("Berlin", moonmart(fresh(), "run", "airbnb", folder), floor(folder), "the floor")


@contextmanager
def on_engine(engine):
    """Gives a workspace in which a new server is the target `shared`."""
    with engine.start(fresh(name="server")) as server:
        os.environ |= server.environment
        workspace = fresh(tomlkit.dumps({"targets": {"shared": server.settings}}))
        provision("shared", workspace, apply=True)
        yield workspace


def engines(shrink):
    folder = scrape("berlin", BERLIN, 0, shrink)
    base = moonmart(fresh(), "run", "airbnb", folder)
    for name, engine in {"PostgreSQL": postgres, "Trino": trino}.items():
        with on_engine(engine) as workspace:
            timing = moonmart(workspace, "run", "airbnb", folder, "--target", "shared")
        yield from against(f"Berlin on {name}", timing, base, "DuckDB")


def statements(shrink):
    def count():
        """Trino numbers its queries in their ids."""
        asked = "select max(query_id) from system.runtime.queries"
        return int(engine.execute("admin", asked).rows[0][0].split("_")[2])

    with on_engine(trino) as workspace:
        engine = target_of(Mart("airbnb", workspace, target="shared")).engine
        moonmart(workspace, "run", "airbnb", scrape("small-0", SMALL), "--target", "shared")
        before = count()
        timing = moonmart(workspace, "run", "airbnb", scrape("small-0", SMALL, 1), "--target", "shared")
        yield "One more scrape on Trino, statements", count() - before - 1, 700
        yield "One more scrape on Trino, seconds", timing.seconds, None


def monthly(shrink):
    yield from _months(fresh(), "DuckDB", "local", shrink)


def monthly_on_postgres(shrink):
    with on_engine(postgres) as workspace:
        yield from _months(workspace, "PostgreSQL", "shared", shrink)


def _months(workspace, engine, target, shrink):
    paths = [write_month(HOME / f"inputs-{shrink}", number, 1_000_000 // shrink) for number in range(24)]
    yield "`new` with one monthly file, seconds", moonmart(workspace, "new", "bikes", paths[0]).seconds, None
    if target == "shared":
        provision(target, workspace, apply=True)
    rounds = (paths[:1], paths[1:2], paths[2:-1], paths[-1:])
    _, second, _, last = (moonmart(workspace, "run", "bikes", *files, "--target", target) for files in rounds)
    yield f"The second monthly file on {engine}, seconds", second.seconds, None
    yield from against(f"The 24th monthly file on {engine}", last, second, "the second", 1.5)


def tpch(shrink):
    folder, generator = fresh(name="tpch"), shutil.which("tpchgen-cli", path=sysconfig.get_path("scripts"))
    timed(generator, "parquet", f"--scale-factor={1 / shrink}", f"--output-dir={folder}")
    base = duckdb_script(Path(__file__).with_name("tpch_marts.sql").read_text(encoding="utf-8"), cwd=folder)
    yield from against("TPC-H from files", moonmart(workspace := fresh(), "run", "tpch", folder), base, "the script", 3)
    with sql.connect(HOME / "reference.duckdb", read_only=True) as connection:
        for (name,) in (mart := Mart("tpch", workspace)).query("show tables").rows:
            digest = f"select count(*), sum(hash(whole_row)) from marts.{name} whole_row"
            if mart.query(digest).rows != sql.fetch(connection, digest).rows:
                sys.exit(f"The script's {name} differs from moonmart's.")


def tpch_ten(shrink):
    one, ten = (moonmart(fresh(), "run", "tpch", "--scale", scale / shrink) for scale in (1, 10))
    yield from against("TPC-H, scale 10", ten, one, "scale 1", 11, 4)


def plays(shrink):
    files = (write_plays(HOME / f"inputs-{shrink}", count // shrink) for count in (100_000, 1_000_000))
    one, ten = (moonmart(fresh(), "run", "lastfm", file) for file in files)
    yield from against("A million plays", ten, one, "100,000", 11)


CASES = {
    case.__name__: case
    for case in (
        *(small, interfaces, feed, berlin, london, eighth, diff, lint, cities),
        *(engines, statements, monthly, monthly_on_postgres, tpch, tpch_ten, plays),
    )
}
