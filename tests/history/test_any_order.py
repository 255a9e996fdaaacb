"""Whatever commands came before, each publication is what a full refresh gives, and the user's history is whole.

Three workspaces get the same changes. One builds on DuckDB and one on PostgreSQL, and these two are also disturbed by
previews, experiments, failed builds and rollbacks. The third is the reference, and only ever makes full refreshes.

MOONMART_TEST_SEQUENCES=20 tries more sequences than the usual one.
"""

import os
import random
import shutil
from collections import Counter
from contextlib import closing, contextmanager

import psycopg2
import pytest
import tomlkit

from moonmart import BuildFailed, Mart, provision
from tests.history.stories import notes, write_feed, write_note, write_town
from tests.support import listing, rows, saved, write, write_scrape

SEEDS = range(int(os.environ.get("MOONMART_TEST_SEQUENCES", "0"))) or [3]
"""The usual one has a rollback."""
PUBLICATIONS = 3
FREE = "{{ config(contract={'enforced': false}) }}"


class Life:
    """The three workspaces, and all that can happen to them."""

    def __init__(self, root, chance):
        self.root, self.chance = root, chance
        self.reference = Mart("airbnb", root / "reference")
        self.tried = [Mart("airbnb", root / "local"), Mart("airbnb", root / "shared", target="shared")]
        self.all = [*self.tried, self.reference]
        self.prices = {1: 100, 2: 100}
        """The price in each month's scrape of the town."""
        self.villages, self.notes, self.nights = [], ["note 0"], 1

    def begin(self):
        dear = [listing(id, price="$90000.00" if id == 1 else "$80.00") for id in range(1, 200)]  # It raises a warning.
        files = [write_scrape(self.root, "large", "2024-01-01", listings=dear), write_feed(self.root, 1)]
        for mart in self.tried:
            write_note(mart, self.notes[-1])
            mart.run(*files, *(write_town(self.root, month) for month in self.prices))
        shutil.copytree(self.tried[0].workspace.root, self.reference.workspace.root)  # A first build is a whole one.

    # Changes, which each workspace gets.

    def load(self, path):
        for mart in self.all:
            mart.load(path)

    def write_to_a_source(self, statement):
        """As another program would."""
        for mart in self.all:
            mart.query(statement, working=True, as_loader=mart.target == "shared")

    def write_own(self, name, text):
        for mart in self.all:
            write(mart.workspace.dbt_project("mine") / name, text)

    def add_a_scrape(self):
        month = self.chance.choice([month for month in range(1, 13) if month not in self.prices])
        self.prices[month] = 100
        self.load(write_town(self.root, month))

    def add_a_village(self):
        self.villages.append(self.chance.choice([month for month in range(1, 13) if month not in self.villages]))
        self.load(write_town(self.root, self.villages[-1], city=f"village-{self.villages[-1] % 2}"))

    def load_the_feed(self):
        self.nights += 1
        self.load(write_feed(self.root, self.nights) / self.chance.choice(["", "listings.csv", "reviews.csv"]))

    def add_a_review(self):
        """An unknown sentiment raises a warning, and so do a repeated review and an unknown listing."""
        listing_id, sentiment = self.chance.choice([2, 99]), self.chance.choice(["positive", "so-so"])
        self.write_to_a_source(
            f"insert into raw_reviews values ({listing_id}, '2024-03-01', 'Cy', 'Hm', '{sentiment}')"
        )

    def delete_reviews(self):
        self.write_to_a_source("delete from raw_reviews where true")

    def update_a_listing(self):
        self.nights += 1
        changes = f"minimum_nights = {self.nights}, updated_at = '{2020 + self.nights}-01-01'"
        self.write_to_a_source(f"update raw_listings set {changes} where id = {self.chance.randint(1, 3)}")

    def edit_a_model(self):
        column = self.chance.choice(["city", "scrape_date", "listing_count"])
        self.write_own("models/intermediate/picked.sql", f"select {column} as picked from {{{{ ref('dim_scrapes') }}}}")
        self.write_own("models/marts/picks.sql", FREE + "select distinct picked from {{ ref('picked') }}")

    def add_a_note(self):
        self.notes.append(f"note {len(self.notes)}")
        for mart in self.all:
            write_note(mart, self.notes[-1])

    def correct_a_scrape(self):
        month = self.chance.choice(sorted(self.prices))
        self.prices[month] += 10
        self.load(write_town(self.root, month, self.prices[month]))

    def change_a_setting(self):
        for path in (mart.workspace.settings_file for mart in self.all):
            town = {"review_rate": 0.31 + len(self.notes) / 100, "currency": "CHF"}
            write(path, tomlkit.dumps(dict(tomlkit.parse(path.read_text())) | {"airbnb": {"cities": {"town": town}}}))

    def edit_a_test(self):
        """Its YAML makes it an error, where the project says to warn. It fails once, and is then mended."""
        project = (self.reference.workspace.dbt_project("mine") / "dbt_project.yml").read_text()
        passing = "select * from {{ ref('dim_cities') }} where false"
        self.write_own("dbt_project.yml", project.replace("+store_failures: true", "+severity: warn"))
        self.write_own("tests/gate.yml", "data_tests: [{name: gate, config: {severity: error}}]")
        self.write_own("tests/gate.sql", passing)
        mart = self.chance.choice(self.tried)
        mart.manifest()
        gate = write(mart.workspace.dbt_project("mine") / "tests/gate.sql", passing.replace("false", "true"))
        with pytest.raises(BuildFailed, match="gate"):
            mart.build()
        write(gate, passing)

    # Disturbances, which must leave no trace. They come after the changes, since a build takes the feed's snapshots.

    @contextmanager
    def experiment(self):
        mart = self.chance.choice(self.tried)
        model = mart.workspace.dbt_project("airbnb") / "models/marts/core/fct_reviews.sql"
        original = model.read_text()
        write(model, original.replace("coalesce(texts.review_text, fed.review_text)", "cast('Experiment' as text)"))
        yield mart
        write(model, original)

    def diff(self):
        with self.experiment() as mart:
            write_note(mart, "abandoned")
            assert {"diary", "fct_reviews"} <= {difference.mart for difference in mart.diff()}
            write_note(mart, self.notes[-1])

    def plain_dbt(self):
        with self.experiment() as mart:
            assert mart.dbt("--quiet", "run", "--select", "+fct_reviews", "--full-refresh") == 0

    def roll_back(self):
        """The first build of a life has none before it, so that one is made first."""
        for mart in self.tried:
            if not self.has_published:
                mart.run()
            mart.rollback()

    # Commands that publish.

    def run(self):
        return [mart.run() for mart in self.tried]

    def select(self):
        selector = self.chance.choice(["dim_cities", "fct_reviews", "+mart_supply"])
        return [mart.build(select=selector) for mart in self.tried]

    def forget(self):
        month = self.chance.choice(sorted(self.prices))
        del self.prices[month]
        return [mart.forget(scope="town", date=f"2024-{month:02}-01") for mart in self.all][:2]

    def rebuild(self):
        if self.chance.random() < 0.5:
            for mart in self.tried:
                mart.workspace.working("airbnb").unlink()
        return [mart.rebuild() for mart in self.tried]

    EVERYDAY = (
        add_a_scrape,
        add_a_village,
        load_the_feed,
        add_a_review,
        delete_reviews,
        update_a_listing,
        edit_a_model,
    )
    RARE = (add_a_note, correct_a_scrape, change_a_setting, edit_a_test, diff, plain_dbt, roll_back)
    RARE += (select, forget, rebuild)
    has_published = False

    def publish_after(self, steps):
        *changes, command = steps if steps[-1] in (Life.select, Life.forget, Life.rebuild) else (*steps, Life.run)
        print(*(step.__name__ for step in steps))
        for change in changes:
            change(self)
        builds = [publication.build for publication in command(self)]
        self.has_published = True
        expected = self.reference.build(full_refresh=True).build
        # A full refresh empties the user's incremental mart, which is why that is compared with the notes.
        names = [name for (name,) in rows(self.reference, "show tables") if name != "diary"]
        wanted = marts(self.reference, names)
        for mart, build in zip(self.tried, builds, strict=True):
            assert marts(mart, names) == wanted, mart.target
            assert (warnings(build), build.tests_passed) == (warnings(expected), expected.tests_passed), mart.target
            assert notes(mart) == self.notes
            schema = "airbnb_dev_snapshots" if mart.target == "shared" else "snapshots"
            moods = mart.query(f"select mood from {schema}.moods order by 1", working=True).rows
            assert moods == [(note,) for note in self.notes]


def marts(mart, names):
    """With one connection, since `query` would make one for each mart."""
    with closing(target := mart._context().target):
        if target.shared:
            return {name: Counter(next(target.query(f"select * from {name}", "reporter")).rows) for name in names}
        with target.publisher.opened() as connection:
            return {name: Counter(connection.sql(f"from {name}").fetchall()) for name in names}


def warnings(build):
    """Without the sample rows, which each engine picks in its own way."""
    return [warning.partition("\n")[0] for warning in build.warnings]


@pytest.fixture(scope="module")
def begun(server, tmp_path_factory):
    """Gives the folder of the three workspaces, with them and the PostgreSQL database as they were after one build."""
    root = tmp_path_factory.mktemp("life")
    target = {"targets": {"shared": server.settings | {"database": "life"}}}
    write(root / "shared/moonmart.toml", tomlkit.dumps(target))
    provision("shared", root / "shared", apply=True)
    (life := Life(root, None)).begin()
    restore_files = saved(life.reference)

    def copy_database(source, copy):
        address = {key: server.settings[key] for key in ("host", "port")} | {"user": "boss", "database": "postgres"}
        with closing(
            psycopg2.connect(**address, password=server.environment["MOONMART_SHARED_ADMIN_PASSWORD"])
        ) as admin:
            admin.autocommit = True
            admin.cursor().execute(f"drop database if exists {copy} with (force)")
            admin.cursor().execute(f"create database {copy} template {source}")

    def restored():
        copy_database("begun", "life")
        provision("shared", restore_files().workspace.root.with_name("shared"), apply=True)
        return root

    copy_database("life", "begun")
    return restored


@pytest.mark.parametrize("seed", SEEDS)
def test_each_publication_of_any_sequence_of_commands_is_what_a_full_refresh_gives(begun, seed):
    """Most rare steps make the next build a whole one, so a sequence has only one, and the seeds take them in turn."""
    chance = random.Random(seed)
    life = Life(begun(), chance)
    rounds = [chance.sample(Life.EVERYDAY, chance.randint(1, 2)) for _ in range(PUBLICATIONS)]
    chance.choice(rounds).append(Life.RARE[(seed + 3) % len(Life.RARE)])
    for steps in rounds:
        life.publish_after(steps)
