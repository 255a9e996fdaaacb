"""Makes a feed in the proportions of Berlin's, whose reviews repeat a real scrape's with distinct texts."""

from pathlib import Path

from benchmarks.scrapes import read_csv
from moonmart import sql


def write_feed(real: Path, root: Path, reviews: int) -> Path:
    folder, listings, hosts = root / "feed", reviews // 23, reviews // 29
    folder.mkdir(parents=True, exist_ok=True)
    stamps = "timestamp '2015-01-01' + to_days((n % 999)::int) as created_at, created_at + to_days(30) as updated_at"
    queries = {
        "listings": f"""
            select n + 1 as id, 'https://example.com/' || id as listing_url, 'Flat ' || id as name,
                if(n % 3 = 0, 'Private room', 'Entire home/apt') as room_type, 1 + n % 7 as minimum_nights,
                1 + n % {hosts} as host_id, '$' || (30 + hash(n) % 200) || '.00' as price, {stamps}
            from range({listings}) t(n)
            """,
        "hosts": f"""
            select n + 1 as id, 'Host ' || id as name, if(n % 5 = 0, 't', 'f') as is_superhost, {stamps}
            from range({hosts}) t(n)
            """,
        "reviews": f"""
            select 1 + n % {listings} as listing_id, date '2018-01-01' + (hash(n) % 1400)::int as date, reviewer_name,
                comments || ' ' || n as comments, ['negative', 'neutral', 'positive'][1 + n % 3] as sentiment
            from range({reviews}) t(n) join texts on place = n % (select count(*) from texts)
            """,
    }
    with sql.connect() as connection:
        texts = f"{read_csv(real / 'reviews.csv.gz')})"
        connection.execute(f"create table texts as select row_number() over () - 1 as place, * from {texts}")
        for name, query in queries.items():
            connection.execute(f"copy ({query}) to {sql.literal(folder / f'{name}.csv')} (header)")
    return folder
