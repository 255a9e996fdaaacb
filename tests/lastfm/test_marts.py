"""One workspace, built four times: the demo, then more loads, then a forgotten one, then from the archive."""

import csv
import json
import re
from collections import Counter
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from types import SimpleNamespace

import pytest

from moonmart import Mart
from tests.lastfm.exports import AT, streamed, streamed_last_year
from tests.lastfm.services import KEY, NOW, services
from tests.support import ROOT, Told, all_marts, rows, write

REAL_PLAYS = {
    "uts-8-columns.csv": 800,
    "mbid-8-columns.csv": 800,
    "minute-4-columns.csv": 798,
    "pandas-index.csv": 800,
    "r-export.csv": 800,
    "lastfmstats.csv": 19,
    "lastfmstats.json": 1891,
    "api-page.json": 200,
}
SECONDS = """artist,album,track,date,tag
Opal,,Don't Wait,2024-03-30 22:50:05,
Opal,,Don't Wait,2024-03-30 22:50:45,
Opal,,Don't Wait,2024-03-30 22:50:45,
Opal,One,Dawn,2024-03-30 23:20:45,
<b>Ivy</b>,,Rain,2024-03-30 23:50:46,"Electronic , ambient"
<b>Ivy</b>,,Rain,2024-04-03 10:00:01,
Opal,,Dawn,1970-01-01 00:00:00,
Opal,,Dawn,1970-01-01 00:00:01,
"""
MINUTES = """OPAL,Two,don't  wait,30 Mar 2024 22:50
Opal,One,Dawn,01 Apr 2024 08:00
Opal,One,Dawn,01 Apr 2024 08:00
Opal,,Dawn,01 Jan 1970 00:00
"""
MISTAKE = """artist,album,track,date,tag
Opal,Other,Dawn,2024-04-01 08:00:30,polka
Stranger,,Noise,2021-01-01 08:00:30,
"""
TWO_SERVICES = {"lastfm.csv": [0, 40, 81, 500, 505, 2000], "spotify.json": [4, 38, 83, 502, 1000, 2031]}
"""When each has the same track start: thrice in a row in both, twice against once, and then each by itself."""
SETTINGS = """
[lastfm.listeners.KIM]
time_zone = "Europe/Berlin"
[lastfm.listeners.synthetic-ben]
time_zone = "Asia/Tokyo"
"""


def export_of(name, seconds):
    starts = [AT.replace(tzinfo=UTC) + timedelta(seconds=second) for second in seconds]
    if name.endswith(".csv"):
        return "uts,artist,track\n" + "".join(f"{start.timestamp():.0f},Opal,Dawn\n" for start in starts)
    ends = [f"{start + timedelta(seconds=30):%Y-%m-%dT%H:%M:%SZ}" for start in starts]
    return json.dumps([streamed("Dawn", 30_000) | {"ts": end} for end in ends])


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    mart = Mart.demo("lastfm", tmp_path_factory.mktemp("lastfm") / "workspace", messages=Told())
    queries = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/reference/other-subjects.md").read_text("utf-8"), re.S)[:2]
    page = mart.workspace.report("lastfm").read_text(encoding="utf-8")
    sample = (mart.workspace.root / "sample/lastfm").rename(mart.workspace.root.with_name("sample"))  # No demo now.
    return SimpleNamespace(mart=mart, sample=sample, answers=[rows(mart, query) for query in queries], page=page)


@pytest.fixture(scope="module")
def built(demo, tmp_path_factory, request):
    mart, folder = demo.mart, tmp_path_factory.mktemp("exports")
    with services(mart) as (api, _, configure):
        api.plays, api.tags = [(NOW - 5, "Now"), (NOW - 500, "Then")], {"Opal": ["Progressive Metal", "rock"]}
        configure("[lastfm.enrichment]\ntags = true\nmusicbrainz = true")
        mart.load(write(folder / "minutes.csv", MINUTES), listener="kim")
        mart.load(write(folder / "seconds.csv", SECONDS), listener="Kim")
        mart.load(listener="lee")
        configure(SETTINGS)
        mart.load(write(folder / "mistake.csv", MISTAKE), listener="kim")
        mistake = mart.status().loads[-1].load_id
        lengths = range(200_400, 260_000, 10_000)  # So the ends fall early and late in their minutes.
        extended = [streamed(f"Track {length}", length) for length in lengths]
        last_year = [streamed_last_year(f"Track {length}", length) for length in lengths]
        mart.load(
            write(folder / "extended.json", json.dumps(extended)),
            write(folder / "last-year.json", json.dumps(last_year)),
            listener="max",
        )
        for listener, order in (("ada", 1), ("bo", -1)):
            for name, seconds in list(TWO_SERVICES.items())[::order]:
                mart.load(write(folder / name, export_of(name, seconds)), listener=listener)
        mart.load(
            write(folder / "with.csv", 'uts,artist,track\n1700000040,"Selene, The Tide","Hi, Moon"\n'),
            write(folder / "without.csv", "Selene The Tide,Apogee,Hi Moon,14 Nov 2023 22:14\n"),
            listener="noa",
        )
        with suppress(pytest.skip.Exception):  # Only the test of the real files needs them.
            real = request.getfixturevalue("real_data") / "lastfm"
            for name in REAL_PLAYS:
                again = write(folder / f"{name}.gz", (real / name).read_bytes())
                mart.load(real / name, real / name, again, listener=name)
        mart.build()
    with_mistake = all_marts(mart)
    return SimpleNamespace(mart=mart, with_mistake=with_mistake, build=mart.forget(load_ids=[mistake]).build)


def test_the_documented_questions_have_the_answers_that_the_sample_holds(demo):
    on_day, in_genres = [], []
    for path in sorted(demo.sample.iterdir()):
        plays = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
        days = Counter(datetime.fromtimestamp(int(play["timestamp"]), UTC).date() for play in plays)
        wanted = [play for play in plays if play["tag"].lower().startswith(("progressive metal,", "electronic,"))]
        on_day.append((path.stem, days[date(2024, 6, 15)]))
        in_genres.append((path.stem, len(wanted), len({(play["artist"], play["track"]) for play in wanted})))
    assert demo.answers == [on_day, in_genres]
    assert "Synthetic sample" in demo.page


@pytest.mark.slow
def test_each_real_file_gives_its_plays_although_loaded_twice(real_data, built):
    counts = dict(rows(built.mart, "select listener, count(*) from fct_scrobbles group by all"))
    assert {name: counts[name] for name in REAL_PLAYS} == REAL_PLAYS
    undated = "select count(*) from fct_scrobbles where scrobbled_at is null and listener = 'mbid-8-columns.csv'"
    assert rows(built.mart, undated) == [(400,)]
    assert rows(built.mart, "from dim_albums where album_name = 'NA'") == []


def test_overlapping_exports_give_each_play_once_on_its_local_day(built):
    found = rows(
        built.mart,
        """
        select scrobbled_at::varchar, date_key::varchar, local_hour, track_name, album_name, genre_name
        from fct_scrobbles join dim_tracks using (track_key)
        left join dim_albums using (album_key) left join dim_genres using (genre_key)
        where listener = 'kim' order by all
        """,
    )
    assert found == [
        ("2024-03-30 22:50:05", "2024-03-30", 23, "Don't Wait", "Two", "progressive metal"),
        ("2024-03-30 22:50:45", "2024-03-30", 23, "Don't Wait", "Two", "progressive metal"),
        ("2024-03-30 23:20:45", "2024-03-31", 0, "Dawn", "One", "progressive metal"),
        ("2024-03-30 23:50:46", "2024-03-31", 0, "Rain", None, "electronic"),
        ("2024-04-01 08:00:00", "2024-04-01", 10, "Dawn", "One", "progressive metal"),
        ("2024-04-03 10:00:01", "2024-04-03", 12, "Rain", None, "electronic"),
        *[(None, None, None, "Dawn", None, "progressive metal")] * 2,
    ]
    assert any("scrobbles_have_a_time" in warning for warning in built.build.warnings)


def test_spotifys_two_histories_give_each_play_once(built):
    query = "select scrobbled_at, count(*) from fct_scrobbles where listener = 'max' group by all"
    assert rows(built.mart, query) == [(AT, 6)]


@pytest.mark.parametrize("listener", ["ada", "bo"])
def test_a_play_in_two_services_counts_once_and_repeats_stay(built, listener):
    found = rows(built.mart, f"select scrobbled_at from fct_scrobbles where listener = '{listener}' order by 1")
    assert [(start - AT).seconds for (start,) in found] == [0, 38, 81, 500, 505, 1000, 2000, 2031]


def test_an_export_that_drops_commas_doubles_no_play(built):
    query = "select album_name from fct_scrobbles left join dim_albums using (album_key) where listener = 'noa'"
    assert rows(built.mart, query) == [("Apogee",)]


def test_listens_streaks_and_sessions(built):
    def of_kim(columns, mart):
        return rows(built.mart, f"select {columns} from {mart} where listener = 'kim' order by all")

    assert of_kim("artist_name, genre_name, total_listens", "agg_artist_listens") == [
        ("<b>Ivy</b>", "electronic", 2),
        ("Opal", "progressive metal", 6),
    ]
    assert of_kim("first_date, day_count", "mart_streaks") == [(date(2024, 3, 30), 3), (date(2024, 4, 3), 1)]
    # A pause of exactly 30 minutes keeps a session going, and one more second ends it.
    assert of_kim("session_number, listen_count, minutes", "mart_sessions") == [
        (1, 3, 31),
        (2, 1, 0),
        (3, 1, 0),
        (4, 1, 0),
    ]
    assert rows(built.mart, "select count(*) from dim_dates where weekday_name <> dayname(date_key)") == [(0,)]


def test_enrichment_reaches_the_marts(built):
    assert rows(built.mart, "select country, tags from dim_artists where artist_name = 'Opal'") == [
        ("SE", "progressive metal, rock")
    ]
    assert rows(built.mart, "select * exclude (artist_key) from mart_artist_members order by all") == [
        ("Opal", "Ann", True),
        ("Opal", "Bo", False),
    ]
    assert rows(built.mart, "select * exclude (track_key) from mart_track_credits order by all") == [
        ("Don't Wait", "instrument", "cello", "Bo"),
        ("Don't Wait", "writer", "composer", "Ann"),
    ]


def test_the_key_is_in_none_of_dbts_logs(built):
    logs = [path.read_bytes() for path in built.mart.workspace.root.rglob("*.log")]
    assert logs
    assert not any(KEY.encode() in log for log in logs)


def test_the_report_draws_every_panel_and_follows_its_controls(built, open_report):
    report = open_report(built.mart).unfold()
    report.choose(listener="synthetic-ada")
    assert report.undrawn() == []
    report.choose(period="Latest 30 days")
    ago = "(select max(date_key) from fct_scrobbles where listener = 'synthetic-ada') - date_key"
    spans = f"select count(*) from fct_scrobbles where listener = 'synthetic-ada' and {ago} < 60 group by {ago} < 30"
    (before,), (after,) = rows(built.mart, f"{spans} order by min(date_key)")
    assert re.search(rf"There were {after:,} plays from .*, against {before:,} from", report.text("Plays over time"))
    assert report.headline("Plays over time").endswith("in the latest 30 days")
    report.choose(listener="kim", period="All time")
    assert re.search(r"Plays\s+8\s+2 stamped 1970.*Europe/Berlin", report.text("Totals"), re.DOTALL)
    assert "%" not in report.text("Plays over time")
    assert {"<b>Ivy</b>", "Opal", "6"} <= set(report.chart_texts("Top artists"))
    report.choose(period="2024")
    assert {"Opal", "4"} <= set(report.chart_texts("Top artists"))
    assert "30 Mar 2024\t1 Apr 2024\t3" in report.text("Longest streaks")
    assert report.undrawn() == []
    report.choose(listener="lee")
    assert re.findall(r"^(.*?): ", report.reasons(), re.M) == ["Top albums", "Top genres"]


def test_incremental_builds_and_forgetting_equal_a_rebuild_from_the_archive_without_a_network(built):
    before = all_marts(built.mart)
    assert before["fct_scrobbles"] != built.with_mistake["fct_scrobbles"]
    built.mart.workspace.working("lastfm").unlink()
    built.mart.rebuild()
    assert all_marts(built.mart) == before
    assert rows(built.mart, "select listen_count from dim_listeners where listener = 'lee'") == [(2,)]
