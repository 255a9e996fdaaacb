"""Workspaces with all that a fault could cost, and the commands that the faults interrupt.

Airbnb's story has the feed, whose load overwrites rows that exist nowhere else. It also shows whether `run` knows
what is left to do, which the tiny subject's cannot, because a user's own project is built every time.
"""

import shutil
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import PIPE

import psutil

from moonmart import Mart
from tests import tiny
from tests.forked_dbt import unforked
from tests.support import ROOT, all_marts, listing, review, working, write_scrape

OF_THE_FEED = {
    "the user's table": "from notes",
    "listing versions": "select id, minimum_nights, dbt_valid_from from scd_raw_listings",
    "host versions": "select id, is_superhost, dbt_valid_from from scd_raw_hosts",
    "kept reviews": "select review_id, review_text from int_feed_reviews_kept",
}
OF_THE_BIKES = {"the user's table": "from notes", "docks seen": "from docks_seen"}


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
    queries: dict[str, str]
    """Of the rows that no file can give back."""
    file_counts: tuple[int, ...]
    """How many files may be archived, from before the command to after it."""
    steps: list[tuple[str, float]] = field(init=False)
    """What the undisturbed command announced, and for how many seconds nothing more came."""

    def __post_init__(self):
        self.subject = self.before.subject.name
        self.old_marts, self.old_rows = all_marts(self.before), self.irreplaceable(self.before)
        after = self.copy(self.before.workspace.root.parent)
        with self.start(after) as process:
            heard = [(line.strip(), time.monotonic()) for line in process.stdout][:-1]  # Less the result.
        assert process.returncode == 0
        ends = [moment for _, moment in heard[1:]] + [time.monotonic()]
        self.steps = [(line, end - start) for (line, start), end in zip(heard, ends, strict=True)]
        self.new_marts, self.new_rows = all_marts(after), self.irreplaceable(after)

    def copy(self, folder):
        return Mart(self.subject, shutil.copytree(self.before.workspace.root, folder / "a 'wörk' \"space\""))

    def arguments(self, workspace):
        return ["run", self.subject, *map(str, self.inputs), f"--workspace={workspace}"]

    def start(self, mart):
        """The command, in a process that announces each step on a line, and whose dbt is a child of its own."""
        command = [sys.executable, "-m", "tests.faults.announcing", *self.arguments(mart.workspace.root)]
        return psutil.Popen(command, cwd=ROOT, env=unforked(), stdout=PIPE, stderr=PIPE, encoding="utf-8")

    def irreplaceable(self, mart):
        return {name: set(working(mart, sql)) for name, sql in self.queries.items()}

    def assert_recovers(self, mart):
        assert all_marts(mart) in (self.old_marts, self.new_marts)
        assert mart.verify() in self.file_counts
        kept = self.irreplaceable(mart)
        assert all(rows <= kept[name] for name, rows in self.old_rows.items())
        published = mart.run(*self.inputs)
        assert (all_marts(mart), self.irreplaceable(mart)) == (self.new_marts, self.new_rows)
        assert mart.verify() == self.file_counts[-1]
        assert published.report.stat().st_mtime > published.path.stat().st_mtime


def moved(mart):
    """The workspace under another path, with a table of the user's."""
    root = mart.workspace.root
    mart = Mart(mart.subject.name, root.rename(root.with_name("moved")))
    working(mart, "create table notes as select 'Mine' as note")
    return mart


def of_the_feed(root):
    first = Mart("airbnb", root / "first")
    first.run(*write_inputs(root / "old", 2023))
    before = moved(first)
    # No build has seen these, so they exist nowhere else when the command overwrites the feed.
    working(
        before,
        """
        update raw_listings set minimum_nights = 30, updated_at = '2023-06-01' where id = 1;
        insert into raw_reviews values (1, '2023-06-01', 'Cy', 'By hand', null)
        """,
    )
    return Story(before, write_inputs(root / "new", 2024), OF_THE_FEED, (5, 7, 10))


def of_the_bikes(root):
    old, *new = (tiny.delivery(root, dict.fromkeys(range(day, day + 2000), day), day) for day in (1, 2, 3))
    first = tiny.make(root / "first")
    first.run(old)
    before = moved(first)
    working(before, "insert into docks_seen values (1, 30)")
    return Story(before, new, OF_THE_BIKES, (1, 2, 3))
