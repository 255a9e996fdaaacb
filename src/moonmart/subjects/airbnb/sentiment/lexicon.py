"""Reads the word lists in `lexicons/` into look-up arrays. docs/reference/sentiment.md describes their notation."""

import functools
import itertools
import tomllib
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from moonmart.subjects.airbnb.sentiment import words
from moonmart.subjects.airbnb.sentiment.words import Array

LANGUAGES = ("en", "fr", "de", "es", "it", "nl", "pt", "ru", "zh", "ja", "ko")
"""A text that fits several equally well, such as "Super!", is given the first."""
SPACED = LANGUAGES.index("zh")
"""The languages before this place are told by their words, and the rest by their scripts."""

# A role is a weight from -3 to 3, or one of these.
NEGATION, DENIAL, TURN, VERB, MIDDLING = range(4, 9)
_ROLES = {
    "common": 0,
    "glowing": 3,
    "good": 2,
    "mildly_good": 1,
    "mildly_bad": -1,
    "bad": -2,
    "damning": -3,
    "negations": NEGATION,
    "denials": DENIAL,
    "turns": TURN,
    "verbs": VERB,
    "middling": MIDDLING,
}
_FOLDER = Path(__file__).with_name("lexicons")
_SLOT_BITS = 18

Entry = tuple[str, ...]


class Index:
    """A hash table that finds many keys at once. It numbers its keys from 1, and gives 0 for any other."""

    def __init__(self, keys: Array) -> None:
        self._keys = np.concatenate([np.zeros(1, np.uint64), keys])
        taken: dict[int, int] = {}
        for number, slot in enumerate(self._slots(keys).tolist(), 1):
            while slot in taken:
                slot += 1
            taken[slot] = number
        self._numbers = np.zeros((1 << _SLOT_BITS) + len(keys) + 1, np.int32)
        self._numbers[list(taken)] = list(taken.values())

    def find(self, keys: Array) -> Array:
        slots = self._slots(keys)
        numbers: Array = self._numbers.take(slots)
        wrong = np.flatnonzero((self._keys.take(numbers) != keys) & (numbers != 0))
        while len(wrong):
            slots[wrong] += 1
            numbers[wrong] = found = self._numbers.take(slots[wrong])
            wrong = wrong[(self._keys.take(found) != keys[wrong]) & (found != 0)]
        return numbers

    @staticmethod
    def _slots(keys: Array) -> Array:
        return (keys >> np.uint64(64 - _SLOT_BITS)).view(np.int64)


@dataclass(frozen=True)
class Lexicon:
    """All languages' entries. Words go by their number in `vocabulary`, and languages by their place in `LANGUAGES`."""

    vocabulary: Index
    votes: Array
    """By word, then language: 1 if the language has the word. The last column is for unsupported languages.

    The columns are added up in fours, so their number must be a multiple of four.
    """
    roles: Array
    """By word, then language."""
    phrase_places: Array
    """By word, then language: bit 0 is set if a phrase starts with the word, and bit 1 if it comes second in one."""
    phrases: Index
    """Every phrase, and every beginning of one, keyed by `extend`."""
    phrase_roles: Array
    is_whole_phrase: Array


def extend(phrase_keys: Array, next_words: Array) -> Array:
    """The keys of phrases that are one word longer. An empty phrase's key is its language."""
    keys: Array = (phrase_keys + (next_words.astype(np.uint64) << np.uint64(4))) * np.uint64(0x9E3779B97F4A7C15)
    keys ^= keys >> np.uint64(29)
    return keys


@functools.cache
def load() -> Lexicon:
    entries = [read(language) for language in (*LANGUAGES, "unsupported")]
    spellings = sorted({word for listed in entries for entry in listed for word in entry})
    keys, places = np.unique(words.split(spellings).keys, return_inverse=True)
    number = dict(zip(spellings, (places + 1).tolist(), strict=True))
    votes = np.zeros((len(keys) + 1, len(entries)), np.uint16)
    roles, phrase_places = np.zeros_like(votes, np.int8), np.zeros_like(votes, np.uint8)
    phrases: list[tuple[int, list[int], int]] = []
    for language, listed in enumerate(entries):
        votes[list({number[word] for entry in listed for word in entry}), language] = 1
        for entry, role in listed.items():
            if len(entry) == 1:
                roles[number[entry[0]], language] = role
            else:
                phrases.append((language, [number[word] for word in entry], role))
        for place in (0, 1):
            phrase_places[[number[entry[place]] for entry in listed if len(entry) > 1], language] |= 1 << place
    # A word that a supported language has too is no evidence against it.
    votes[votes[:, :-1].any(axis=1), -1] = 0
    return Lexicon(Index(keys), votes, roles, phrase_places, *_index_phrases(phrases))


def read(language: str) -> dict[Entry, int]:
    """The role of each word and phrase of one language."""
    lists = tomllib.loads((_FOLDER / f"{language}.toml").read_text(encoding="utf-8"))
    endings = ["", *lists.pop("endings", "").split()]
    variants = {group[0]: group for group in lists.pop("variants", "").split()}
    listed = {
        entry: _ROLES[name]
        for name, patterns in lists.items()
        for pattern in patterns.split()
        for entry in _expand(pattern, endings)
    }
    if variants:
        return {
            spelling: role
            for entry, role in listed.items()
            for spelling in itertools.product(*(variants.get(word, [word]) for word in entry))
        }
    # People leave accents out, but a listed word keeps its own meaning: "schon" is not "schön".
    return {tuple(map(_unaccented, entry)): role for entry, role in listed.items()} | listed


def _expand(pattern: str, endings: list[str]) -> Iterator[Entry]:
    slots = [
        [
            words.WORD.findall(choice.removesuffix("*") + ending)
            for choice in slot.split("|")
            for ending in (endings if choice.endswith("*") else [""])
        ]
        for slot in pattern.split("+")
    ]
    return (tuple(itertools.chain(*choices)) for choices in itertools.product(*slots))


@functools.cache
def _unaccented(word: str) -> str:
    if word[0] > "ÿ":  # The marks of other scripts are never left out.
        return word
    parts = unicodedata.normalize("NFD", word.replace("ß", "ss"))
    return "".join(part for part in parts if not unicodedata.combining(part))


def _index_phrases(phrases: list[tuple[int, list[int], int]]) -> tuple[Index, Array, Array]:
    beginnings: set[int] = set()
    whole: dict[int, int] = {}
    keys = np.array([language for language, _, _ in phrases], np.uint64)
    for length in range(1, max(len(numbers) for _, numbers, _ in phrases) + 1):
        keys = keys[[len(numbers) >= length for _, numbers, _ in phrases]]
        phrases = [phrase for phrase in phrases if len(phrase[1]) >= length]
        keys = extend(keys, np.array([numbers[length - 1] for _, numbers, _ in phrases]))
        beginnings.update(keys.tolist())
        whole |= {key: role for key, (_, run, role) in zip(keys.tolist(), phrases, strict=True) if len(run) == length}
    ordered = sorted(beginnings)
    return (
        Index(np.array(ordered, np.uint64)),
        np.array([0, *(whole.get(key, 0) for key in ordered)], np.int8),
        np.array([False, *(key in whole for key in ordered)]),
    )
