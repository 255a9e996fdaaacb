"""Times whole processes."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

HOME = Path(".cache/bench").absolute()
RELEASE = "a8d2cef"
"""The commit of 0.2.0, against which some targets are set."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    gigabytes: float
    cpu_seconds: float


def timed(*command, status=0, **options):
    """Wall time, and the peak of the memory that the process and its children hold together."""
    started, peak, spent = time.perf_counter(), 0, sum(os.times()[2:4])
    with (
        tempfile.TemporaryFile() as output,
        psutil.Popen(list(map(str, command)), stdout=output, stderr=output, **options) as process,
    ):
        while True:
            try:
                peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))
                if process.wait(0.1) != status:
                    output.seek(0)
                    sys.exit(f"Failed: {command}\n{output.read().decode()}")
                return Timing(time.perf_counter() - started, peak / 1e9, sum(os.times()[2:4]) - spent)
            except (psutil.TimeoutExpired, psutil.NoSuchProcess):
                continue


def moonmart(workspace, *arguments, **options):
    return timed(sys.executable, "-m", "moonmart", "--workspace", workspace, *arguments, **options)


def python(program, *arguments):
    return timed(sys.executable, "-c", f"import sys\n{program}", *arguments)


def released(workspace, *arguments):
    folder = HOME / RELEASE
    if not (folder / "src").exists():
        packed = subprocess.check_output(["git", "archive", RELEASE, "src"])
        subprocess.run(["tar", "-x"], input=packed, cwd=fresh(name=RELEASE), check=True)
    # In a cache that they shared, today's moonmart would delete the release's parses.
    environment = os.environ | {"PYTHONPATH": str(folder / "src"), "XDG_CACHE_HOME": str(folder / "cache")}
    return timed(sys.executable, "-m", "moonmart", "--workspace", workspace, *arguments, env=environment)


def duckdb_script(script, cwd=None):
    """Runs the SQL in a new database file, `reference.duckdb`."""
    database = HOME / "reference.duckdb"
    database.unlink(missing_ok=True)
    program = "import duckdb, sys\nwith duckdb.connect(sys.argv[1]) as database: database.execute(sys.argv[2])"
    return timed(sys.executable, "-c", program, database, script, cwd=cwd)


def fresh(settings="", name="workspace"):
    folder = HOME / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    if settings:
        (folder / "moonmart.toml").write_text(settings)
    return folder
