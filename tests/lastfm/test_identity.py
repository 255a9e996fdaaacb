"""Which spellings are one name, and what becomes of a workspace that had other rules."""

import pytest

from moonmart.subjects.lastfm.identity import identity
from tests.history.released import released_command
from tests.lastfm.services import BAND, NOW, SONG
from tests.support import rows, working, write

NAMES = [
    ("Selene, The Tide", "selene the tide", "Selene,The Tide"),
    ("AC/DC", "ACDC", "AC-DC", "AC DC"),
    ("R.E.M.", "REM", "R. E. M."),
    ("Go‐Go’s", "Go-Go's", "Go-Go´s", "Go Go`s", "GoGos"),
    ("10,000 Maniacs", "10000 Maniacs"),
    ('"Crater" - Remaster', "Crater (Remaster)"),
    *((name,) for name in ("!!!", "+/-", "?", "...", "†††", "+", "÷", "+44", "44", "1.1", "11")),
    *((name,) for name in ("Prelude in C#", "Prelude in C", "Sigur Rós", "Sigur Ros", "काल", "कुल")),
]


def test_punctuation_splits_no_name_and_joins_no_two():
    found = [set(map(identity, spellings)) for spellings in NAMES]
    assert [len(identities) for identities in found] == [1] * len(NAMES)
    assert len(set().union(*found)) == len(NAMES)


def plays_of(*artists):
    return [{"artist": name, "track": "Don't Wait", "uts": NOW + 100 * n} for n, name in enumerate(artists)]


@pytest.mark.slow
def test_the_last_release_gets_todays_names_and_keeps_its_good_answers(mart, running, tmp_path):
    api, musicbrainz, configure = running
    configure("[lastfm.enrichment]\ntags = true\nmusicbrainz = true")
    api.tags = {"Selene, The Tide": ["folk"], "Dan   Ivy": ["wrong"], "Dan + Ivy": ["country"], "Opal": ["rock"]}
    export = write(tmp_path / "a.csv", plays_of("Opal", "Selene, The Tide", *["Selene The Tide"] * 2, "Dan + Ivy"))
    (mart.workspace.root / "format.json").unlink()
    released_command(tmp_path / "released")(mart.workspace.root, "run", "lastfm", export)
    api.requests.clear()
    musicbrainz.requests.clear()

    mart.run()
    assert [query["artist"] for query in api.requests] == ["Dan %2B Ivy"]
    assert [query for query in musicbrainz.requests if "Opal" in str(query) or query["path"].count("/") > 1] == []
    assert len(musicbrainz.requests) == 4  # The two artists and two tracks that were not found.
    assert rows(mart, "select artist_name, tags, artist_mbid from dim_artists order by 1") == [
        ("Dan + Ivy", "country", None),
        ("Opal", "rock", BAND),
        ("Selene The Tide", "folk", None),
    ]
    assert rows(mart, "select distinct track_mbid from dim_tracks join mart_track_credits using (track_key)") == [
        (SONG,)
    ]
    assert rows(mart, "select count(*) from mart_artist_members") == [(2,)]
    assert rows(mart, "select count(*), count(distinct artist_key) from fct_scrobbles") == [(5, 3)]


def test_an_old_answer_waits_for_plays_of_its_name(mart, tmp_path):
    mart.load(write(tmp_path / "a.csv", plays_of("Opal")))
    working(mart, "insert into raw.artist_tags values ((md5_number_lower('a-ha') >> 1)::bigint, 'pop', null)")
    mart.load(write(tmp_path / "b.csv", plays_of("Ivy")))
    mart.load(write(tmp_path / "c.csv", plays_of("A-ha")))
    query = "select artist, answers.tags from raw.scrobbles join raw.artist_tags as answers using (artist_key)"
    assert working(mart, query) == [("A-ha", "pop")]
