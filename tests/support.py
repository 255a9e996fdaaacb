"""What the tests share: small invented files, and ways to look at the result."""

import csv
import gzip
import io
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from moonmart import Messages

ROOT = Path(__file__).parent.parent


class Told(Messages):
    def __init__(self):
        self.text = ""

    def say(self, text):
        self.text += text + "\n"

    warn = say


def real_files():
    folder = os.environ.get("MOONMART_TEST_DATA")
    if not folder:
        pytest.skip("MOONMART_TEST_DATA names no folder of real files")
    return Path(folder)


def listing(id, **changes):
    usual = {
        "id": id,
        "name": f"Flat {id}",
        "host_id": 1000 + id % 7,
        "host_name": "Kim",
        "neighbourhood_cleansed": "Mitte",
        "latitude": 52.5201,
        "longitude": 13.4049,
        "room_type": "Entire home/apt",
        "price": "$100.00",
        "minimum_nights": 2,
    }
    return usual | changes


def summary_listing(id, **changes):
    row = listing(id, **changes)
    row["neighbourhood"] = row.pop("neighbourhood_cleansed")
    return row


def review(id, listing_id, date, comments="Fine", **changes):
    return {"listing_id": listing_id, "id": id, "date": date, "reviewer_name": "Ada", "comments": comments} | changes


def csv_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows([rows[0], *(row.values() for row in rows)])
    return text.getvalue()


def write(path, content):
    """Write rows, text or bytes, compressed if the name ends in .gz."""
    content = csv_text(content) if isinstance(content, list) else content
    content = content.encode() if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)
    return path


def write_scrape(root, city, date, **files):
    folder = root / city / str(date)
    for name, rows in files.items():
        if rows:
            write(folder / f"{name}.csv", rows)
    return folder


def rows(mart, statement):
    return mart.query(statement).rows


def working(mart, statement):
    return mart.query(statement, working=True).rows


def published_file(mart):
    """A connection for many queries, since `query` opens the file anew for each."""
    return mart._context().target.publisher.opened()


def all_marts(mart):
    with published_file(mart) as connection:
        names = connection.sql("show tables").fetchall()
        return {name: connection.sql(f"from {name} order by all").fetchall() for (name,) in names}


def saved(mart):
    """Save the workspace and the files beside it. Returns a function that puts them back, and returns the mart.

    A module's fixture returns this for a state that took a build to reach, and each test starts by calling it. The
    copy goes back to the same place, so that paths and dbt's saved parse still hold.
    """
    folder = mart.workspace.root.parent
    copy = shutil.copytree(folder, Path(tempfile.mkdtemp(dir=folder.parent), "saved"), symlinks=True)

    def restored():
        shutil.rmtree(folder)
        shutil.copytree(copy, folder, symlinks=True)
        return mart

    return restored


def cli(*arguments, **options):
    command = [sys.executable, "-m", "moonmart", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


@contextmanager
def serving(respond):
    """A server on loopback. `respond(request)` returns a status, a body and perhaps headers."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, *headers = respond(self)
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | dict(*headers)).items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

        do_DELETE = do_HEAD = do_POST = do_PUT = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
