"""A saved history that starts as the copy before it ends with exactly the store's rows."""

from contextlib import closing

import pytest

from moonmart.store import history
from moonmart.store.database import Database

CHANGES = (
    "insert into notes values (3, 'c'), (3, 'c'), (null, null)",
    "insert into notes values (3, 'c')",
    "delete from notes where rowid = (select max(rowid) from notes)",
    "update notes set note = if(id = 1, 'b', 'a') where id < 3",
    "alter table notes add column more int default 7",
    "delete from notes",
)


@pytest.fixture
def store(tmp_path):
    with closing(Database(tmp_path / "store.duckdb")) as database:
        database.query(f"{history.TABLES}; create table notes as from (values (1, 'a'), (2, 'b')) t(id, note)")
        yield database


def saved_rows(store, table, **options):
    history.save(store, folder := store.path.with_name("saved"), [], **options)
    with closing(Database(history.latest(folder).path, read_only=True)) as copy:
        return copy.query(f"from {table} order by all").rows


def test_each_change_arrives_and_only_one_of_columns_writes_the_file_anew(store, monkeypatch):
    saved_rows(store, "notes")
    export, written_anew = Database.export, []
    monkeypatch.setattr(Database, "export", lambda *given: written_anew.append(change) or export(*given))
    for change in CHANGES:
        store.query(change)
        assert saved_rows(store, "notes") == store.query("from notes order by all").rows, change
    assert written_anew == [CHANGES[4]]


def test_a_change_that_a_hash_may_miss_arrives_with_the_next_one(store):
    store.query("create table lists as select null::int[] as numbers")
    saved_rows(store, "lists")
    store.query(f"update lists set numbers = []; {CHANGES[0]}")
    assert saved_rows(store, "lists") == [([],)]
