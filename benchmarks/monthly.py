"""Makes the monthly files of a subject of one's own: trips, each with an id that no other month has."""

from pathlib import Path

from moonmart import sql


def write_month(root: Path, number: int, rows: int) -> Path:
    month = f"{2022 + number // 12}-{1 + number % 12:02}"
    path = root / "monthly" / f"trips_{month}.csv"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        query = f"""
            select n as trip_id, timestamp '{month}-01' + to_seconds((hash(n) % 2400000)::bigint) as started_at,
                'Station ' || hash(n, 1) % 500 as station, ['member', 'casual'][1 + n % 2] as rider_type,
                (hash(n, 2) % 3000 / 100)::decimal(18, 2) as fare
            from range({number * rows}, {(number + 1) * rows}) t(n)
            """
        with sql.connect() as connection:
            connection.execute(f"copy ({query}) to {sql.literal(path)} (header)")
    return path
