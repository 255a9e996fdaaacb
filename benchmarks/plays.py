"""Makes a long listening history, whose catalogue grows with it."""

from pathlib import Path

from moonmart import sql


def write_plays(root: Path, count: int) -> Path:
    """Sessions of 12 plays, over about 19 years for a million. A few artists have most of the plays."""
    path = root / f"plays-{count}.csv"
    root.mkdir(parents=True, exist_ok=True)
    with sql.connect() as connection:
        connection.execute(
            f"""
            copy (
                select
                    1100000000 + n // 12 * 7200 + n % 12 * 220 as timestamp,
                    'Artist ' || artist as artist,
                    'Album ' || artist || '-' || hash(n // 12, 1) % 4 as album,
                    'Track ' || hash(n // 12, 1) % 4 || '-' || n % 12 as track,
                    'genre ' || artist % 40 as tag
                from (
                    select n, floor(pow(hash(n // 12) % 10000 / 10000, 3) * {count // 100})::int as artist
                    from range({count}) t(n)
                )
            ) to {sql.literal(path)} (header)
            """
        )
    return path
