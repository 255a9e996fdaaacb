"""Times whole processes, and keeps the score against each target."""

import shutil
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

HOME = Path(".cache/bench").absolute()

missed = []


@dataclass(frozen=True)
class Timing:
    seconds: float
    gigabytes: float


def timed(*command, cwd=None):
    """Wall time, and the peak of the memory that the process and its children hold together."""
    started, peak = time.perf_counter(), 0
    with (
        tempfile.TemporaryFile() as output,
        psutil.Popen(list(map(str, command)), stdout=output, stderr=output, cwd=cwd) as process,
    ):
        while True:
            try:
                peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))
                if process.wait(0.1):
                    output.seek(0)
                    sys.exit(f"Failed: {command}\n{output.read().decode()}")
                return Timing(time.perf_counter() - started, peak / 1e9)
            except (psutil.TimeoutExpired, psutil.NoSuchProcess):
                continue


def moonmart(workspace, *arguments):
    return timed(sys.executable, "-m", "moonmart", "--workspace", workspace, *arguments)


def duckdb_script(script, cwd=None):
    """Runs the SQL in a new database file, `reference.duckdb`."""
    database = HOME / "reference.duckdb"
    database.unlink(missing_ok=True)
    program = "import duckdb, sys\nwith duckdb.connect(sys.argv[1]) as database: database.execute(sys.argv[2])"
    return timed(sys.executable, "-c", program, database, script, cwd=cwd)


def fresh(settings=""):
    workspace = HOME / "workspace"
    shutil.rmtree(workspace, ignore_errors=True)
    workspace.mkdir(parents=True)
    (workspace / "moonmart.toml").write_text(settings)
    return workspace


def show(label, timing):
    print(f"{label:<52}{timing.seconds:7.1f} s{timing.gigabytes:6.1f} GB", flush=True)
    return timing


def judge(label, figure, limit):
    print(f"  {label:<50}{figure:7.2f}   {'within' if figure <= limit else 'MISSES'} {limit}", flush=True)
    if figure > limit:
        missed.append(label)
