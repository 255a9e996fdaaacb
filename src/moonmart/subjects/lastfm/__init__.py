"""Last.fm listening history, from exports and from the API."""

from moonmart.subjects.options import Option

OPTIONS = (
    Option("listener", "whose plays these are. Without a file, they are fetched from Last.fm.", selects="scope"),
)
