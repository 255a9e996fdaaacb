"""Keeps `raw.review_scores` at one row per review text, made by the chosen scorer."""

import functools
import hashlib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from moonmart import files, sql
from moonmart.messages import Messages, counted
from moonmart.store.database import Database
from moonmart.subjects.airbnb.sentiment.settings import SentimentSettings

Scores = tuple[list[str | None], list[str | None]]
"""The language of each text, and the sentiment of each."""

# A batch is what an interruption can lose. The model needs about a minute for its batch.
_BATCH_SIZES = {"lexicon": 64_000, "model": 256}
_HERE = Path(__file__).parent


def scorer_name(settings: SentimentSettings) -> str:
    """A name that changes whenever the scores could."""
    if settings.scorer == "off":
        return "off"
    if settings.scorer == "lexicon":
        return f"lexicon:{_rules_fingerprint()}"
    folder = Path(settings.model).expanduser()
    # Weights are too large to read on every load, so a folder is known by its files' sizes and times.
    saved = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in folder.glob("*") if path.is_file()]
    fingerprint = files.digest(_rules_fingerprint(), _contents([_HERE / "model.py"]), sorted(saved))
    return f"model:{settings.model}:{fingerprint}"


def score_new_texts(database: Database, settings: SentimentSettings, out: Messages) -> None:
    """Score the texts that lack a current score, and drop every other score. Commits, so call it in no transaction."""
    if settings.scorer == "off":
        database.query("delete from raw.review_scores")
        return
    name = scorer_name(settings)
    if _is_current(database, name):
        return
    ((texts, scores, kept),) = database.query(
        "select (select count(*) from raw.review_texts), count(*), count(text.text_key) filter (scorer = ?) "
        "from raw.review_scores left join raw.review_texts as text using (text_key)",
        name,
    ).rows
    missing = texts - kept
    # Loaded before anything is deleted, so that a mistyped model costs no scores.
    score = _load(settings, out) if missing else None
    if kept < scores:
        database.query(
            "delete from raw.review_scores "
            "where scorer is distinct from ? or text_key not in (select text_key from raw.review_texts)",
            name,
        )
    if score is None:
        return
    with (
        out.step(f"Scoring {counted(missing, 'review')}") as advance,
        database.connection.cursor() as reader,
        ThreadPoolExecutor(1) as beside,
    ):
        # While one batch is scored, a second thread commits the scores of the one before, and fetches the next.
        reader.execute(f"select text_key, coalesce(comments, '') {_unscored(name)}")
        size, done = _BATCH_SIZES[settings.scorer], 0
        fetching, storing = beside.submit(reader.fetchmany, size), beside.submit(lambda: None)
        while batch := fetching.result():
            fetching = beside.submit(reader.fetchmany, size)
            scored = score([text for _, text in batch])
            storing.result()
            storing = beside.submit(_store, database, name, [key for key, _ in batch], scored)
            done += len(batch)
            advance(done, missing)
        storing.result()


def _is_current(database: Database, name: str) -> bool:
    """Compares checksums of the keys, which is many times faster than joining them."""
    texts, scores = (
        database.query(f"select count(*), bit_xor(hash(text_key)) from raw.{table}").rows
        for table in ("review_texts", "review_scores")
    )
    others = f"from raw.review_scores where scorer != {sql.literal(name)} limit 1"
    return texts == scores and not database.query(others).rows


def _unscored(name: str) -> str:
    scored = f"select text_key from raw.review_scores where scorer = {sql.literal(name)}"
    return f"from raw.review_texts where text_key not in ({scored})"


def _load(settings: SentimentSettings, out: Messages) -> Callable[[Sequence[str]], Scores]:
    # Imported here, since most calls have nothing to score.
    from moonmart.subjects.airbnb.sentiment import model, rules

    if settings.scorer == "lexicon":
        return rules.score
    with out.step(f"Loading {settings.model}"):
        return model.ModelScorer(model.load_classifier(settings.model)).score


def _store(database: Database, name: str, keys: Sequence[int], scores: Scores) -> None:
    # Three joined texts reach DuckDB far faster than bound lists.
    languages, sentiments = (",".join([value or "" for value in column]) for column in scores)
    database.query(
        """
        insert into raw.review_scores (text_key, scorer, language, sentiment)
        select key::bigint, $1, nullif(language, ''), nullif(sentiment, '')
        from (
            select
                unnest(string_split($2, ',')) as key,
                unnest(string_split($3, ',')) as language,
                unnest(string_split($4, ',')) as sentiment
        )
        """,
        name,
        ",".join(map(str, keys)),
        languages,
        sentiments,
    )


@functools.cache
def _rules_fingerprint() -> str:
    code = [_HERE / name for name in ("words.py", "lexicon.py", "rules.py")]
    return _contents([*code, *sorted(_HERE.glob("lexicons/*.toml"))])


def _contents(paths: Iterable[Path]) -> str:
    return hashlib.sha256("".join(path.read_text(encoding="utf-8") for path in paths).encode()).hexdigest()[:16]
