"""The report's tables for maps: outlines, sketches of the cities that have none, and listings counted on a grid."""

import math
from collections.abc import Sequence
from typing import Any

import shapely

from moonmart import sql
from moonmart.report import maps
from moonmart.sql import Rows

NEIGHBOURHOODS = """
    select city, 'neighbourhoods' as area_set, neighbourhood as name, geometry, shape_number as place
    from dim_neighbourhoods
    """
OWN_AREAS = """
    select city, area_set, area as name, any_value(geometry) as geometry, area as place
    from mart_areas where area_set <> 'neighbourhoods' group by city, area_set, area
    """
_LOCATED = """
    select city, scrape_date, listing_id, coalesce(neighbourhood, '(unknown)') as name,
        coalesce(room_type, '(unknown)') as kind, latitude::double as y, longitude::double as x
    from mart_market_listings
    where latitude + longitude is not null and (latitude <> 0 or longitude <> 0)
        and city not in (select city from dim_neighbourhoods where geometry is not null)
    """


def outlines(marts: sql.Connection, query: str) -> Rows:
    sets = sql.fetch(
        marts,
        "select city, area_set, list(name order by place), list(geometry order by place) "
        f"from ({query}) where geometry is not null group by city, area_set order by city, area_set",
    )
    rows = [
        (city, area_set, *row)
        for city, area_set, names, texts in sets.rows
        for row in maps.outlines(names, shapely.from_geojson(texts, on_invalid="ignore"))
    ]
    return Rows(("city", "area_set", *maps.OUTLINE_COLUMNS), rows)


def sketches(marts: sql.Connection, fewest: int) -> Rows:
    """Outlines for the cities that have no shapes, drawn around the places where their listings have been.

    Each point that they rest on is the middle of at least `fewest` listings: of a neighbourhood, or of its part in
    one cell of a grid.
    """
    cities = sql.fetch(
        marts,
        f"""
        with latest as (
            select city, arg_max(name, scrape_date) as name, arg_max(x, scrape_date) as x, arg_max(y, scrape_date) as y
            from ({_LOCATED}) group by city, listing_id
        ),
        grids as (
            select city, greatest(
                quantile_cont(y, 0.99) - quantile_cont(y, 0.01), quantile_cont(x, 0.99) - quantile_cont(x, 0.01), 0.02
            ) / least(36, greatest(8, sqrt(count(*)))) as step
            from latest group by city
        ),
        points as (
            -- A sum of floats depends on the order of the rows, and so would the rounding.
            select city, step, name, count(*) as weight,
                round(avg(x::decimal(18, 9)), 4) as x, round(avg(y::decimal(18, 9)), 4) as y
            from (select *, [floor(x / step), floor(y / step)] as cell from latest join grids using (city))
            group by city, step, name, rollup (cell) having count(*) >= {fewest}
        )
        select city, step, list((name, x, y, weight) order by name, x, y)
        from (from points qualify row_number() over (partition by city, x, y order by weight desc, name) = 1)
        group by city, step order by city
        """,
    )
    rows = [(city, *row) for city, step, points in cities.rows for row in _sketch(points, step)]
    return Rows(("city", *maps.OUTLINE_COLUMNS, "weight"), rows)


def _sketch(points: Sequence[tuple[str, float, float, int]], step: float) -> list[tuple[Any, ...]]:
    """The land is what lies near or between the points. Each part of it goes to the nearest point's neighbourhood."""
    squeeze = math.cos(math.radians(points[0][2]))
    flat = shapely.multipoints([(x * squeeze, y) for _, x, y, _ in points])
    triangles = shapely.get_parts(shapely.delaunay_triangles(flat))
    longest = step * max(13, 150 / math.sqrt(len(points)))  # Few points lie further apart.
    between = shapely.coverage_union_all(triangles[shapely.length(triangles) < longest])
    near = shapely.GeometryCollection([between, flat.difference(between)]).buffer(2.5 * step, quad_segs=4)
    land = shapely.union_all([shapely.Polygon(part.exterior) for part in shapely.get_parts(near)])
    land = land.buffer(-1.5 * step, quad_segs=4)
    nearest = shapely.get_parts(shapely.voronoi_polygons(flat, extend_to=land, ordered=True)) if points[1:] else [land]
    parts: dict[str, list[Any]] = {}
    weights: dict[str, int] = {}
    for (name, _, _, weight), part in zip(points, nearest, strict=True):
        parts.setdefault(name, []).append(part)
        weights[name] = max(weight, weights.get(name, 0))
    areas = [shapely.union_all(own).intersection(land) for own in parts.values()]
    rows = maps.outlines(list(parts), shapely.transform(areas, lambda corners: corners / (squeeze, 1)))
    return [(None if name == "(unknown)" else name, *rest, weights[name]) for name, *rest in rows]


def cells(marts: sql.Connection, fewest: int) -> Rows:
    """Count each segment's listings on a grid, for cities that have no shapes. Cells with too few listings are left
    out.

    A small city gets a coarser grid, so that enough of its cells remain.
    """
    return sql.fetch(
        marts,
        f"""
        with located as not materialized ({_LOCATED}),
        extents as (
            select city, min(y) as south, max(y) as north, min(x) as west, max(x) as east, count(*) as listings
            from located group by city, scrape_date
        ),
        grids as (
            select city, cos(radians((min(south) + max(north)) / 2)) as squeeze,
                greatest(max(north) - min(south), (max(east) - min(west)) * squeeze, 0.02)
                    / least(40, greatest(8, sqrt(avg(listings)))) as step
            from extents group by city
        ),
        placed as (
            select city, scrape_date, name, kind, name as label, round(north * step, 5) as latitude,
                round(east * step / squeeze, 5) as longitude, listings
            from (
                select city, scrape_date, name, kind, round(y / step) as north, round(x * squeeze / step) as east,
                    count(*) as listings
                from located join grids using (city) group by all
            )
            join grids using (city)
        ),
        counted as (
            select city, scrape_date, coalesce(name, '(all)') as neighbourhood, coalesce(kind, '(all)') as room_type,
                latitude, longitude, sum(listings)::int as listing_count,
                if(min(label) = max(label), nullif(min(label), '(unknown)'), null) as place
            from placed group by city, scrape_date, latitude, longitude, cube (name, kind)
        )
        select * from (
            select *, sum(if(listing_count < {fewest}, listing_count, 0)) over segment as undrawn_count
            from counted window segment as (partition by city, scrape_date, neighbourhood, room_type)
        )
        where listing_count >= {fewest} order by all
        """,
    )
