"""Tells the user which scrapes were loaded, with one line for a city that has many."""

from dataclasses import dataclass, field
from datetime import date

from moonmart.messages import Messages, counted

_LISTED = 3
"""Up to so many scrapes of a city get a line each."""


@dataclass
class Tally:
    out: Messages
    _city: str = ""
    _scrapes: list[tuple[date, bool, str]] = field(default_factory=list)

    def add(self, city: str, day: date, line: str, *, is_new: bool) -> None:
        if city != self._city:
            self.close()
        self._city = city
        self._scrapes.append((day, is_new, line))

    def close(self) -> None:
        """Tell the scrapes that have not been told yet."""
        scrapes, self._scrapes = self._scrapes, []
        new = [scrape for scrape in scrapes if scrape[1]]
        if len(new) > _LISTED:
            self.out.say(f"{self._city}: loaded {len(new):,} scrapes, from {min(new)[0]} to {max(new)[0]}.")
        if len(scrapes) - len(new) > _LISTED:
            self.out.say(f"{self._city}: {counted(len(scrapes) - len(new), 'scrape')} were already loaded.")
        for _, is_new, line in scrapes:
            if (len(new) if is_new else len(scrapes) - len(new)) <= _LISTED:
                self.out.say(line)
