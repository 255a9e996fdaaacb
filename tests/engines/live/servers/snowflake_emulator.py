"""fakesnow as a server, mended where it falls short of Snowflake. It runs in fakesnow's own environment."""

import gzip
import json
import re
import sys
from pathlib import Path

import pyarrow
import uvicorn
from fakesnow import arrow, transforms
from fakesnow.cursor import FakeSnowflakeCursor
from fakesnow.server import app, login_request, query_request
from sqlglot import exp
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

PORT, RECEIVED = int(sys.argv[1]), Path(sys.argv[2])
COLUMN_COMMENTS = re.compile(r'\s*table \S+ alter "\w+" comment ')

transform = FakeSnowflakeCursor._transform
execute = FakeSnowflakeCursor._execute
parse_and_execute = FakeSnowflakeCursor.execute
as_struct = arrow.timestamp_to_sf_struct


def mended(cursor, statement, parameters):
    if isinstance(statement, exp.Use) and statement.text("kind").upper() == "WAREHOUSE":
        return transforms.SUCCESS_NOP
    # fakesnow fails on a column's comment, and on an apostrophe in a table's.
    is_unparsed = isinstance(statement, exp.Command)
    if isinstance(statement, exp.Comment) or (is_unparsed and COLUMN_COMMENTS.match(statement.text("expression"))):
        return transforms.SUCCESS_NOP
    for call in list(statement.find_all(exp.CurrentWarehouse)):
        call.replace(exp.Literal.string("MOONMART"))
    # fakesnow has no GET_DDL, and no policies for it to show.
    for call in [call for call in statement.find_all(exp.Anonymous) if call.name.upper() == "GET_DDL"]:
        call.replace(exp.Literal.string("create or replace TABLE T (\n);"))
    # DuckDB keeps temporary tables and views out of named schemas.
    if isinstance(statement, exp.Create):
        for temporary in list(statement.find_all(exp.TemporaryProperty)):
            temporary.pop()
        # To expand the star that dbt puts around a clustered table, fakesnow runs SQL of the wrong dialect.
        if isinstance(statement.this, exp.Schema) and statement.expression and statement.expression.is_star:
            names = [exp.column(column.name) for column in statement.this.expressions]
            statement.expression.unnest().set("expressions", names)
    result = transform(cursor, statement, parameters)
    # DuckDB has no HASH_AGG.
    for call in [call for call in result.find_all(exp.Func) if call.sql().upper().startswith("HASH_AGG")]:
        call.replace(exp.var("sum(hash(*columns(*)))::varchar"))
    # fakesnow drops OR REPLACE from a clone.
    if isinstance(statement, exp.Create) and statement.args.get("clone"):
        result.set("replace", statement.args.get("replace"))
    return result


def counting_merges(cursor, statement, parameters=None):
    """The server describes the last statement to learn its columns, and DuckDB cannot describe a MERGE."""
    execute(cursor, statement, parameters)
    if isinstance(statement, exp.Merge):
        execute(cursor, exp.select(f'{cursor.fetchone()[0]} as "number of rows inserted"'))


def reworded(cursor, text, *arguments, **options):
    """fakesnow cannot parse a clone that copies grants, and leaves the views out of information_schema.tables."""
    if text.startswith("select lower(table_name) from information_schema.tables"):
        text += " union all " + text.replace("information_schema.tables", "information_schema.views")
    return parse_and_execute(cursor, text.removesuffix(" copy grants"), *arguments, **options)


def timestamps_with_nulls(column):
    """fakesnow sends a null timestamp as 1970."""
    struct = as_struct(column.fill_null(0))
    nulls = column.is_null().combine_chunks()
    return pyarrow.StructArray.from_arrays(struct.flatten(), fields=list(struct.type), mask=nulls)


def recording(route):
    async def endpoint(request):
        body = await request.body()
        sent = json.loads(gzip.decompress(body) if request.headers.get("Content-Encoding") == "gzip" else body)
        with RECEIVED.open("a", encoding="utf-8") as received:
            received.write(json.dumps(sent) + "\n")
        response = await route.endpoint(request)
        if response.status_code == 500:  # The connector would try again until it timed out.
            return JSONResponse({"success": False, "data": {}, "code": "000603", "message": "See fakesnow.log."})
        return response

    return Route(route.path, endpoint, methods=["POST"])


FakeSnowflakeCursor.execute = reworded
FakeSnowflakeCursor._transform = mended
FakeSnowflakeCursor._execute = counting_merges
arrow.timestamp_to_sf_struct = timestamps_with_nulls
# fakesnow imitates MERGE with several statements, which fails on dbt's. DuckDB has its own.
transforms.merge = lambda statement: [statement]
# fakesnow drops the characters that `trim` is to strip.
transforms.trim_cast_varchar = lambda node: node
# fakesnow sums in floating point, where Snowflake is exact.
transforms.numeric_agg_implicit_cast = lambda node: node

recorded = (login_request, query_request)
routes = [recording(route) if route.endpoint in recorded else route for route in app.routes]
uvicorn.run(Starlette(routes=routes), host="127.0.0.1", port=PORT, log_level="warning")
