"""Times whole moonmart processes against their targets. The exit status is 1 if any is missed.

MOONMART_TEST_DATA=FOLDER python -m benchmarks.run [CASE...]
"""

import os
import shutil
import sys
import sysconfig
from pathlib import Path
from statistics import median

from benchmarks.plays import write_plays
from benchmarks.scrapes import FILES, Size, read_csv, write_scrape
from benchmarks.timing import HOME, duckdb_script, fresh, judge, missed, moonmart, show, timed
from moonmart import Mart, sql

BERLIN, LONDON, SMALL = Size(17_500, 430_000), Size(90_000, 2_300_000), Size(300, 5_000)


def scrape(city, size, number=0):
    real = Path(os.environ["MOONMART_TEST_DATA"], "airbnb/singapore/2023-09-23")
    return write_scrape(real, HOME / "inputs", city, size, number)


def floor(folder):
    """DuckDB reading the three gzip files into tables, and nothing else."""
    script = "; ".join(f"create table {name} as from {read_csv(folder / f'{name}.csv.gz')})" for name in FILES)
    return show(f"The floor, {folder.parent.name}", duckdb_script(script)).seconds


def disk(workspace):
    return sum(p.stat().st_size for p in workspace.rglob("*") if p.is_file() and "archive" not in p.parts) / 1e9


def berlin():
    folder, larger = scrape("berlin", BERLIN), scrape("berlin-x10", Size(10 * BERLIN.listings, 10 * BERLIN.reviews))
    base = floor(folder)
    one = show("Berlin, first scrape", moonmart(fresh(), "run", "airbnb", folder))
    judge("Berlin, times the floor", one.seconds / base, 6)
    ten = show("Ten Berlins", moonmart(fresh(), "run", "airbnb", larger))
    judge("Ten Berlins, times one", ten.seconds / one.seconds, 11)


def london():
    """Single runs differ by more than the margins, so this judges the medians of three rounds."""
    folders = [scrape("london", LONDON, number) for number in range(8)]
    rounds = [london_round(folders) for _ in range(3)]
    for label, limit in rounds[0]:
        judge(label, median(figures[label, limit] for figures in rounds), limit)


def london_round(folders):
    """Each figure, by its label and its target."""
    base, workspace = floor(folders[0]), fresh()
    runs, sizes = [], []
    for number, folder in enumerate(folders, 1):
        runs.append(show(f"London, scrape {number}", moonmart(workspace, "run", "airbnb", folder)))
        sizes.append(disk(workspace))
    print(f"Beyond the archive: {sizes[0]:.1f} GB after one scrape, {sizes[-1]:.1f} GB after eight")
    quick = (["run", "airbnb", folders[-1]], ["status"], ["query", "airbnb", "from dim_scrapes"], ["--help"])
    return {
        ("London's first, times the floor", 5): runs[0].seconds / base,
        ("London's second, times the floor", 2.5): runs[1].seconds / base,
        ("London's eighth, times the second", 1.2): runs[-1].seconds / runs[1].seconds,
        ("London's peak memory in GB", 3): max(run.gigabytes for run in runs),
        ("Disk for eight, times that for one", 3): sizes[-1] / sizes[0],
        **{(f"Seconds for {words[0]}, with nothing new", 1): moonmart(workspace, *words).seconds for words in quick},
    }


def london_settings():
    def run(label, settings):
        return show(f"London, first scrape, {label}", moonmart(fresh(settings), "run", "airbnb", folder))

    folder = scrape("london", LONDON)
    base = floor(folder)
    unscored = run("sentiment off", '[airbnb.sentiment]\nscorer = "off"')
    judge("Sentiment off, times the floor", unscored.seconds / base, 2.5)
    run("a limit of 1.5 GB", '[duckdb]\nmemory_limit = "1.5GB"')


def many():
    folders = [scrape(f"small-{city}", SMALL, number) for city in range(10) for number in range(8)]
    one = show("One small scrape", moonmart(fresh(), "run", "airbnb", folders[0]))
    eighty = show("80 small scrapes", moonmart(fresh(), "run", "airbnb", *folders))
    judge("80 small scrapes, times one", eighty.seconds / one.seconds, 3)


def report_size():
    folders = [scrape("twelve", Size(90_000, 100_000, calendar_step=29, districts=6), number) for number in range(12)]
    workspace = fresh()
    show("12 scrapes of 90,000 listings, few reviews", moonmart(workspace, "run", "airbnb", *folders))
    print(f"  a report of {(workspace / 'reports/airbnb.html').stat().st_size / 1e6:.1f} MB")


def tpch():
    folder, generator = HOME / "inputs/tpch", shutil.which("tpchgen-cli", path=sysconfig.get_path("scripts"))
    shutil.rmtree(folder, ignore_errors=True)
    generating = show("Generating TPC-H", timed(generator, "parquet", "--scale-factor=1", f"--output-dir={folder}"))
    script = Path(__file__).with_name("tpch_marts.sql").read_text(encoding="utf-8")
    building = show("One DuckDB script for its marts", duckdb_script(script, cwd=folder))
    show("TPC-H, scale 1, from those files", moonmart(fresh(), "run", "tpch", folder))
    one = show("TPC-H, scale 1, generated", moonmart(workspace := fresh(), "run", "tpch", "--scale", "1"))
    require_same_marts(Mart("tpch", workspace), HOME / "reference.duckdb")
    judge("TPC-H, times the generator and the script", one.seconds / (generating.seconds + building.seconds), 3)
    ten = show("TPC-H, scale 10, generated", moonmart(fresh(), "run", "tpch", "--scale", "10"))
    judge("Scale 10, times scale 1", ten.seconds / one.seconds, 11)


def require_same_marts(mart, reference):
    with sql.connect(reference, read_only=True) as connection:
        for (name,) in mart.query("show tables").rows:
            digest = f"select count(*), sum(hash(whole_row)) from marts.{name} whole_row"
            if mart.query(digest).rows != sql.fetch(connection, digest).rows:
                sys.exit(f"The script's {name} differs from moonmart's.")


def plays():
    one, ten = (
        show(f"{count:,} plays", moonmart(fresh(), "run", "lastfm", write_plays(HOME / "inputs", count)))
        for count in (100_000, 1_000_000)
    )
    judge("A million plays, times 100,000", ten.seconds / one.seconds, 11)


CASES = {case.__name__: case for case in (berlin, london, london_settings, many, report_size, tpch, plays)}

if __name__ == "__main__":
    for name in sys.argv[1:] or CASES:
        CASES[name]()
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)
