"""Real Superset, started by the command and used through a browser. The tests share it, and run in order."""

import socket
import subprocess
import sys
import time
from collections import Counter
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from moonmart import Mart, subjects
from moonmart.superset import definition
from tests import browser
from tests.superset.browser import PATIENCE, SignedIn
from tests.support import ROOT, cli, listing, review, rows, write, write_scrape

CACHE = ROOT / ".cache/superset"
LONG_ID = 1234567890123456789
PLAYS = """artist,album,track,date,tag
Opal,One,Dawn,2024-03-30 22:50:05,folk
Opal,One,Dusk,2024-03-30 22:55:05,folk
Ivy,Two,Rain,2024-04-03 10:00:01,jazz
"""


def listings(*prices):
    return [
        listing(
            id, price=f"${price}.00", host_id=LONG_ID + id % 2, host_is_superhost="tf"[id % 2], number_of_reviews_ltm=2
        )
        for id, price in enumerate(prices, 1)
    ]


class Superset:
    """`moonmart superset up`, and a browser that is signed in to it."""

    def __init__(self, workspace, chromium):
        self.workspace, self.chromium, self.command = workspace, chromium, None
        self.said = workspace.parent / "said.txt"

    def start(self):
        arguments = [sys.executable, "-m", "moonmart", "superset", "up", "--port=0", "--workspace", self.workspace]
        with self.said.open("w") as said:
            self.command = subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=said, encoding="utf-8")
        address = urlsplit(self.command.stdout.readline())
        assert address.hostname == "127.0.0.1", self.said.read_text()
        self.port = address.port
        self.password = (self.workspace / "superset/admin_password").read_text().strip()
        self.user = SignedIn(self.chromium, f"http://{address.netloc}", self.password)

    def kill(self):
        self.command.kill()
        self.command.communicate()

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("superset")
    root, scrapes = folder / "a workspace", folder / "scrapes"
    write(root / "moonmart.toml", f"[superset]\nenvironment_folder = '{CACHE}'\n")
    # The moon was full on 24 February 2024.
    praise = "We had a wonderful stay, and the flat was clean and lovely."
    reviews = [review(1, 1, "2024-02-25", praise), review(2, 1, "2024-02-10", praise)]
    write_scrape(scrapes, "berlin", "2024-03-01", listings=listings(50, 60, 70), reviews=reviews)
    write_scrape(scrapes, "berlin", "2024-06-01", listings=listings(50, 80, 90, 200))
    write_scrape(scrapes, "potsdam", "2024-07-15", listings=listings(900, 1000))
    Mart("airbnb", root).run(scrapes)
    Mart("tpch", root).run(scale=0.01)
    Mart("lastfm", root).run(write(folder / "plays.csv", PLAYS))
    return root


@pytest.fixture(scope="module")
def superset(workspace):
    with browser.chromium() as chromium:
        running = Superset(workspace, chromium)
        try:
            running.start()
            yield running
        finally:
            running.kill()


def test_airbnb_opens_on_one_citys_latest_scrape_with_every_chart_drawn(superset):
    user = superset.user
    see_every_chart(user, "airbnb")
    user.expect_figure("Listings", "4")
    user.expect_figure("Median price", "85.00")
    user.expect_figure("Superhosts", "50.0%")
    expect(user.chart("Largest hosts")).to_contain_text(str(LONG_ID), timeout=PATIENCE)


def test_the_filters_choose_another_scrape_and_another_city(superset):
    user = superset.user
    user.choose("Scrape", "2024-03-01")
    user.apply()
    user.expect_figure("Median price", "60.00")
    user.choose("City", "potsdam")
    user.expect_choice("Scrape", "latest")
    user.apply()
    user.expect_figure("Median price", "950.00")
    expect(user.chart("The scrape and its currency")).to_contain_text("2024-07-15", timeout=PATIENCE)


def test_tpch_has_every_chart_drawn(superset):
    see_every_chart(superset.user, "tpch")
    superset.user.expect_figure("Orders", "15,000")
    ((orders,),) = rows(
        Mart("tpch", superset.workspace), "select count(*) from fct_orders where year(order_date) = 1993"
    )
    superset.user.choose("Year of order", "1993")
    superset.user.apply()
    superset.user.expect_figure("Orders", f"{orders:,}")


def test_lastfm_shows_a_build_that_is_published_under_the_running_server(superset, tmp_path):
    user = superset.user
    see_every_chart(user, "lastfm")
    user.expect_figure("Plays", "3")
    Mart("lastfm", superset.workspace).run(write(tmp_path / "more.csv", PLAYS + "Ivy,Two,Snow,2024-05-01 10:00:01,\n"))
    user.open("lastfm")
    user.expect_figure("Plays", "4")


def test_sql_lab_reads_the_marts_and_no_other_file(superset, tmp_path):
    user = superset.user
    database = user.find("database", "database_name", "moonmart tpch")

    def run(sql):
        return user.api("POST", "sqllab/execute/", data={"database_id": database, "sql": sql})

    assert run("select count(*) as orders from marts.fct_orders").json()["data"] == [{"orders": 15_000}]
    assert "disabled" in run(f"select * from read_csv('{write(tmp_path / 'other.csv', PLAYS)}')").text()


def test_nothing_is_fetched_from_another_host_and_the_secrets_stay_in_their_files(superset):
    assert superset.user.elsewhere == []
    assert "https:" not in superset.user.policy
    home = superset.workspace / "superset"
    written = (
        superset.said.read_text() + (home / "superset.log").read_text() + (home / "superset_config.py").read_text()
    )
    assert superset.password not in written
    assert (home / "secret_key").read_text().strip() not in written


def test_a_second_server_on_the_workspace_is_refused(superset):
    result = cli("superset", "up", "--port=0", "--workspace", superset.workspace)
    assert (result.returncode, "already running" in result.stderr) == (2, True)


def test_the_exported_zip_is_imported_as_by_the_dashboard_lists_button(superset):
    user = superset.user
    before = counts(user)
    database = user.find("database", "database_name", "moonmart tpch")
    dashboard = user.find("dashboard", "slug", "tpch")
    for kind, id in [
        *(("chart", chart["id"]) for chart in user.api("GET", f"dashboard/{dashboard}/charts").json()["result"]),
        ("dashboard", dashboard),
        *(("dataset", one["id"]) for one in user.listed("dataset") if one["database"]["id"] == database),
        ("database", database),
    ]:
        assert user.api("DELETE", f"{kind}/{id}").ok
    path = superset.workspace / "reports/tpch.superset.zip"
    assert cli("superset", "export", "tpch", "--workspace", superset.workspace).stdout.strip() == str(path)
    upload = {"name": path.name, "mimeType": "application/zip", "buffer": path.read_bytes()}
    response = user.api("POST", "dashboard/import/", multipart={"formData": upload})
    assert response.ok, response.text()
    assert counts(user) == before
    user.open("tpch")
    user.expect_figure("Orders", "15,000")


def test_the_server_ends_with_its_command_and_a_second_import_updates_and_duplicates_nothing(superset):
    chart, password = superset.user.find("chart", "slice_name", "Top artists"), superset.password
    assert superset.user.api("PUT", f"chart/{chart}", data={"slice_name": "Out of date"}).ok
    superset.kill()
    for _ in range(600):
        if not superset.is_listening():
            break
        time.sleep(0.1)
    assert not superset.is_listening()

    superset.start()
    dashboards = [definition.read(subject) for subject in subjects.names()]
    assert counts(superset.user) == {
        "database": len(dashboards),
        "dashboard": len(dashboards),
        "dataset": sum(len(dashboard.datasets) for dashboard in dashboards),
        "chart": sum(len(dashboard.charts) for dashboard in dashboards),
    }
    assert superset.user.find("chart", "slice_name", "Top artists") == chart
    assert superset.password == password


def see_every_chart(user, subject):
    user.open(subject)
    try:
        for chart in definition.read(subject).charts:
            user.wait_until_drawn(chart.title)
    finally:
        user.page.screenshot(path=CACHE / "screenshots" / f"{subject}.png")


def counts(user):
    return Counter(kind for kind in ("database", "dataset", "chart", "dashboard") for _ in user.listed(kind))
