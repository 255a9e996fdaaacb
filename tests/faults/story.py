"""A workspace with all that a fault could cost, and the command that the faults interrupt."""

import shutil
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE

import psutil

from moonmart import Mart
from tests.support import ROOT, all_marts, listing, review, working, write_scrape

IRREPLACEABLE = {
    "the user's table": "from notes",
    "listing versions": "select id, minimum_nights, dbt_valid_from from scd_raw_listings",
    "host versions": "select id, is_superhost, dbt_valid_from from scd_raw_hosts",
    "kept reviews": "select review_id, review_text from int_feed_reviews_kept",
}


def write_inputs(folder, year):
    """The feed as it stood in that year, and a scrape."""
    stamps = {"created_at": "2020-01-01 00:00:00", "updated_at": f"{year}-01-01 00:00:00"}
    flat = {"name": "Flat", "room_type": "Private room", "minimum_nights": year - 2020, "host_id": 1, "price": "$90.00"}
    feed = write_scrape(
        folder,
        "feed",
        "files",
        listings=[{"id": id} | flat | stamps for id in range(1, 11)],
        hosts=[{"id": 1, "name": "Kim", "is_superhost": "tf"[year % 2]} | stamps],
        reviews=[{"listing_id": 1, "date": f"{year}-01-01", "reviewer_name": "Bo", "comments": year, "sentiment": ""}],
    )
    ids = range(year, year + 2000)
    reviews = [review(id, id, "2020-05-05", f"A great stay, number {id}") for id in ids]
    scrape = write_scrape(folder, "town", f"{year}-01-01", listings=[listing(id) for id in ids], reviews=reviews)
    return [feed, scrape]


@dataclass
class Story:
    before: Mart
    inputs: list[Path]
    old_marts: dict
    old_rows: dict
    new_marts: dict
    new_rows: dict
    steps: list[tuple[str, float]]
    """What the undisturbed command announced, and for how many seconds nothing more came."""

    def copy(self, folder):
        return Mart("airbnb", shutil.copytree(self.before.workspace.root, folder / "a 'wörk' \"space\""))

    def command(self, workspace):
        return [sys.executable, "-m", "moonmart", "run", "airbnb", *map(str, self.inputs), f"--workspace={workspace}"]

    def start(self, mart):
        """The command, in a process that announces each step on a line."""
        command = [sys.executable, "-m", "tests.faults.announcing", *self.command(mart.workspace.root)[3:]]
        return psutil.Popen(command, cwd=ROOT, stdout=PIPE, stderr=PIPE, encoding="utf-8")

    def assert_recovers(self, mart):
        assert all_marts(mart) in (self.old_marts, self.new_marts)
        assert mart.verify() in (5, 7, 10)
        assert all(rows <= irreplaceable(mart)[name] for name, rows in self.old_rows.items())
        mart.run(*self.inputs)
        assert (all_marts(mart), irreplaceable(mart), mart.verify()) == (self.new_marts, self.new_rows, 10)
        assert mart.workspace.report("airbnb").stat().st_mtime > mart.workspace.published("airbnb").stat().st_mtime


def irreplaceable(mart):
    return {name: set(working(mart, sql)) for name, sql in IRREPLACEABLE.items()}


def tell(root):
    Mart("airbnb", root / "first").run(*write_inputs(root / "old", 2023))
    before = Mart("airbnb", (root / "first").rename(root / "moved"))
    # No build has seen these, so they exist nowhere else when the command overwrites the feed.
    working(
        before,
        """
        create table notes as select 'Mine' as note;
        update raw_listings set minimum_nights = 30, updated_at = '2023-06-01' where id = 1;
        insert into raw_reviews values (1, '2023-06-01', 'Cy', 'By hand', null)
        """,
    )
    story = Story(before, write_inputs(root / "new", 2024), all_marts(before), irreplaceable(before), {}, {}, [])
    after = story.copy(root)
    with story.start(after) as process:
        heard = [(line.strip(), time.monotonic()) for line in process.stdout][:-1]  # Less the result.
    assert process.returncode == 0
    ends = [moment for _, moment in heard[1:]] + [time.monotonic()]
    story.steps = [(line, end - start) for (line, start), end in zip(heard, ends, strict=True)]
    story.new_marts, story.new_rows = all_marts(after), irreplaceable(after)
    return story
