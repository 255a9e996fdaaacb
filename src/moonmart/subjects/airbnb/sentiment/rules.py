"""The lexicon scorer: tells each text's language by its words, then weighs its praise against its complaints."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain

import numpy as np

from moonmart.subjects.airbnb.sentiment import lexicon, words
from moonmart.subjects.airbnb.sentiment.lexicon import (
    DENIAL,
    LANGUAGES,
    MIDDLING,
    NEGATION,
    SPACED,
    TURN,
    VERB,
    Lexicon,
)
from moonmart.subjects.airbnb.sentiment.words import Array, Words

_CHUNK = 4000  # Texts. numpy then works long enough at a time for another thread to run beside it.
_THREADS = 2  # More would wait for the interpreter.
_NEGATION_REACH = 4  # Words.
_LEAST_KNOWN_SHARE = 0.3
_COMPLAINT_WEIGHT = 1.5  # Guests are polite, so a complaint says more than a compliment.
_BARE_NEGATION_WEIGHT = 0.5  # Half a mild complaint.
_POSITIVE_FROM, _NEGATIVE_FROM = 0.1, -0.2  # On the balance, which runs from -1 to 1.

_NOTICE = re.compile(r"\s*The (host cancell?ed (this|my) reservation|reservation was cancell?ed)\b.*automated posting")
_LANGUAGE_NAMES = np.array([*LANGUAGES, None], object)
_SENTIMENT_NAMES = np.array(["negative", "neutral", "positive", None], object)
_NONE = len(LANGUAGES)


def is_notice(text: str) -> bool:
    """Whether Airbnb posted the text in place of a review."""
    return _NOTICE.match(text) is not None


def score(texts: Sequence[str]) -> tuple[list[str | None], list[str | None]]:
    """The language of each text, and the sentiment of each. Both are None if the text cannot be scored."""
    chunks = [texts[start : start + _CHUNK] for start in range(0, len(texts), _CHUNK)]
    with ThreadPoolExecutor(_THREADS) as pool:
        scored = list(pool.map(partial(_score, lexicon.load()), chunks))
    return list(chain(*(languages for languages, _ in scored))), list(chain(*(sentiments for _, sentiments in scored)))


def _score(known: Lexicon, texts: Sequence[str]) -> tuple[list[str | None], list[str | None]]:
    found = words.split(["" if is_notice(text) else text for text in texts])
    numbers = known.vocabulary.find(found.keys)
    languages = _languages(known, found, numbers)
    balances = _balances(found, *_roles(known, found, numbers, languages))
    sentiments = 1 + (balances >= _POSITIVE_FROM).astype(int) - (balances <= _NEGATIVE_FROM)
    sentiments[languages == _NONE] = -1
    return _LANGUAGE_NAMES[languages].tolist(), _SENTIMENT_NAMES[sentiments].tolist()


def _languages(known: Lexicon, found: Words, numbers: Array) -> Array:
    """Per text: the language that has most of its words or characters, if that is enough of them."""
    votes = np.zeros((len(found.counts), known.votes.shape[1]))
    has_words = found.counts > 0
    firsts = (np.cumsum(found.counts) - found.counts)[has_words]
    # Viewed as 64-bit numbers, four languages' votes are added at once.
    votes[has_words] = np.add.reduceat(known.votes.view(np.uint64).take(numbers, axis=0), firsts).view(np.uint16)
    # Japanese has Chinese characters too, and a Chinese writer may borrow a kana or two.
    is_japanese = 5 * found.kana > found.han
    characters = found.han + found.kana
    # Two characters make about one word.
    votes[:, SPACED:_NONE] = np.stack([characters * ~is_japanese, characters * is_japanese, found.hangul], axis=1) / 2
    word_counts = found.counts - (characters + found.hangul) / 2
    best = votes[:, :_NONE].max(axis=1)
    languages = votes[:, :_NONE].argmax(axis=1)
    # Russian has more forms than a list can hold, and its script already rules out most other languages.
    is_enough = (best >= _LEAST_KNOWN_SHARE * word_counts) | (languages == LANGUAGES.index("ru"))
    return np.where(is_enough & (best > 2 * votes[:, _NONE] + found.other_letters), languages, _NONE)


def _roles(known: Lexicon, found: Words, numbers: Array, languages: Array) -> tuple[Array, Array]:
    """Per word: its role, and how many words before it share that role. A phrase gives its role to its last word."""
    language = np.repeat(languages, found.counts)
    cells = numbers * known.roles.shape[1] + language
    places = known.phrase_places.take(cells)
    firsts = np.flatnonzero((places[:-1] & (places[1:] >> 1)).astype(bool))
    lasts, phrase_roles = _longest_phrases(known, found, numbers, firsts, language[firsts])
    kept = _without_overlaps(firsts, lasts)
    firsts, lasts = firsts[kept], lasts[kept]
    roles: Array = known.roles.take(cells)
    spans = np.zeros_like(roles)
    for place in range((lasts - firsts).max(initial=0)):
        roles[np.minimum(firsts + place, lasts)] = 0
    roles[lasts], spans[lasts] = phrase_roles[kept], lasts - firsts
    return roles, spans


def _longest_phrases(
    known: Lexicon, found: Words, numbers: Array, firsts: Array, languages: Array
) -> tuple[Array, Array]:
    """Per first word: the last word of the longest phrase that it starts, or itself, and that phrase's role."""
    lasts, roles = firsts.copy(), np.zeros(len(firsts), np.int8)
    growing = np.arange(len(firsts))
    keys = lexicon.extend(languages.astype(np.uint64), numbers[firsts])
    length = 1
    while len(growing):
        has_room = firsts[growing] + length < len(numbers)
        growing = growing[has_room]
        starts = firsts[growing]
        keys = lexicon.extend(keys[has_room], numbers[starts + length])
        phrases = known.phrases.find(keys)
        whole = np.flatnonzero(known.is_whole_phrase[phrases])
        whole = whole[_clauses(found, starts[whole]) == _clauses(found, starts[whole] + length)]
        lasts[growing[whole]], roles[growing[whole]] = starts[whole] + length, known.phrase_roles[phrases[whole]]
        growing, keys, length = growing[phrases > 0], keys[phrases > 0], length + 1
    return lasts, roles


def _without_overlaps(firsts: Array, lasts: Array) -> Array:
    """The phrases that a reader from the left would take. So 불편하다 holds 불편 (awkward), but not 편하 (easy)."""
    kept = np.flatnonzero(lasts > firsts)
    while True:
        is_clear = firsts[kept] > _furthest_before(lasts[kept])
        if is_clear.all():
            return kept
        # Only a phrase that is itself clear can rule out another.
        kept = kept[firsts[kept] > _furthest_before(np.where(is_clear, lasts[kept], -1))]


def _furthest_before(lasts: Array) -> Array:
    return np.maximum.accumulate(np.append(-1, lasts))[:-1]


def _balances(found: Words, all_roles: Array, spans: Array) -> Array:
    """Per text: its praise less its complaints, as a share of all that it says, from -1 to 1."""
    places = np.flatnonzero(all_roles != 0)
    roles = all_roles[places]
    gaps = np.diff(places) - spans[places[1:]]
    # True where the next word that has a role is near, and in the same clause. So a negation stops at a turn ("but").
    is_linked = (gaps <= _NEGATION_REACH) & (np.diff(_clauses(found, places)) == 0)
    is_negated = np.zeros(len(roles), bool)
    is_negated[1:] = is_linked & (roles[:-1] == NEGATION)
    # "Not very clean or comfortable" denies both.
    is_negated[1:] |= (
        is_negated[:-1]
        & is_linked
        & (gaps <= 2)
        & (roles[:-1] * roles[1:] > 0)
        & (np.maximum(roles[:-1], roles[1:]) < NEGATION)
    )
    # "Gefiel uns nicht", and "清潔ではない".
    is_negated[:-1] |= is_linked & (((roles[:-1] == VERB) & (roles[1:] == NEGATION)) | (roles[1:] == DENIAL))

    weights = np.select([roles == VERB, np.isin(roles, (NEGATION, DENIAL, TURN, MIDDLING))], [2, 0], roles)
    # "Not perfect" is a milder complaint than "not good", and "not bad" is faint praise.
    denied = np.select([weights == 3, weights > 0, weights < 0, roles == MIDDLING], [-1, -2, 1, -2], 0)
    weights = np.where(is_negated, denied, weights)

    texts = np.repeat(np.arange(len(found.counts), dtype=np.int32), found.counts)[places]
    # A negation that reverses nothing often tells of a lack: "there was no kettle". "None" alone declines to comment.
    is_bare = np.isin(roles, (NEGATION, DENIAL)) & (found.counts[texts] > 3)
    is_bare[:-1] &= ~(is_negated[1:] & (roles[:-1] == NEGATION))
    is_bare[1:] &= ~(is_negated[:-1] & is_linked)
    weights = np.where(is_bare, -_BARE_NEGATION_WEIGHT, weights)

    praise, complaints, middling = (
        np.bincount(texts, amounts, len(found.counts))
        for amounts in (weights.clip(min=0), -weights.clip(max=0) * _COMPLAINT_WEIGHT, 2.0 * (roles == MIDDLING))
    )
    # The 2 draws a text that says little towards neutral.
    balances: Array = (praise - complaints) / (praise + complaints + middling + 2)
    return balances


def _clauses(found: Words, places: Array) -> Array:
    return np.searchsorted(found.clause_ends, found.offsets[places])
