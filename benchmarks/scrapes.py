"""Makes large scrapes by repeating a real one under new ids, with distinct texts."""

import shutil
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from isal import igzip

from moonmart import sql

FILES = ("listings", "reviews", "calendar")


@dataclass(frozen=True)
class Size:
    listings: int
    reviews: int
    calendar_step: int = 1
    """Keeps one night in so many."""

    def divided(self, by: int) -> "Size":
        return Size(self.listings // by, self.reviews // by, self.calendar_step)


def read_csv(path: Path) -> str:
    return f"read_csv({sql.file_literal(path)}, header = true, quote = '\"', escape = '\"'"


def write_scrape(real: Path, root: Path, city: str, size: Size, number: int = 0) -> Path:
    """The city's scrape of that number, a month after the one before, of whose reviews it shares 95%.

    As in the real files, reviews are in their listings' order, so the new ones lie scattered among the known.
    """
    day = date(2023, 9, 23) + timedelta(days=30 * number)
    folder = root / city / day.isoformat()
    if (folder / "calendar.csv.gz").exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    first_listing, first_review = number * size.listings // 50, number * size.reviews // 20
    with sql.connect() as connection:
        for name in ("listings", "reviews"):
            connection.execute(
                f"create table {name} as select row_number() over () - 1 as place, * "
                f"from {read_csv(real / f'{name}.csv.gz')}, all_varchar = true)"
            )
        counts = {name: sql.scalar(connection, f"select count(*) from {name}") for name in ("listings", "reviews")}
        queries = {
            "listings": f"""
                select listings.* exclude (place) replace (
                    1000 + n as id,
                    host_id::bigint + n // {counts["listings"]} as host_id,
                    '{day}' as last_scraped,
                    name || ' ' || n as name,
                    if(hash(n, {number}) % 4 = 0, '$' || (50 + hash(n, {number}) % 400) || '.00', price) as price
                )
                from range({first_listing}, {first_listing + size.listings}) t(n)
                join listings on place = n % {counts["listings"]}
                """,
            "reviews": f"""
                select reviews.* exclude (place) replace (
                    1000 + {size.listings // 5} + n % {size.listings * 4 // 5} as listing_id,
                    1000000000000000001 + n * 61803398874989::hugeint % 100000000000000003 as id,
                    comments || ' ' || n as comments
                )
                from range({first_review}, {first_review + size.reviews}) t(n)
                join reviews on place = n % {counts["reviews"]}
                order by n % {size.listings * 4 // 5}, n
                """,
            "calendar": f"""
                select
                    1000 + n // 365 as listing_id, date '{day}' + (n % 365)::int as date,
                    if(hash(n // 9) % 3 = 0, 'f', 't') as available,
                    '$' || (50 + hash(n // 365) % 400) || '.00' as price,
                    price as adjusted_price, 1 + n // 365 % 7 as minimum_nights, 1125 as maximum_nights
                from range({first_listing * 365}, {(first_listing + size.listings) * 365}, {size.calendar_step}) t(n)
                """,
        }
        for name, query in queries.items():
            plain, packed = folder / "part.csv", folder / "part.csv.gz"
            connection.execute(f"copy ({query}) to {sql.literal(plain)} (header)")
            with plain.open("rb") as rows, igzip.open(packed, "wb") as written:
                shutil.copyfileobj(rows, written, 1 << 20)
            plain.unlink()
            packed.replace(folder / f"{name}.csv.gz")
    return folder
