"""Forks once for each connection, until its standard input closes.

Usage: python -m tests.forked_dbt.server FOLDER LISTENING_DESCRIPTOR [ADAPTER ...]
"""

import atexit
import json
import os
import runpy
import select
import socket
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path

from tests.forked_dbt.warm import warm_up


def serve(folder, descriptor, *adapters):
    listener, forks = socket.socket(fileno=int(descriptor)), 0
    while select.select([listener, sys.stdin], [], [])[0] == [listener]:
        if not forks:
            warm_up(Path(folder), adapters)
        with listener.accept()[0] as connection:
            forks += 1
            if os.fork() == 0:
                listener.close()
                be_the_fork(connection)
    for _ in range(forks):
        os.wait()


def be_the_fork(connection):
    status = 1
    try:
        status = run(*take_over(connection))
    except Exception:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            atexit._run_exitfuncs()  # dbt-duckdb closes its database there.
            sys.stdout.flush()
            connection.sendall(str(status).encode())
        os._exit(status)


def take_over(connection):
    """Take the place of the process that connected, and end if it is killed. Returns what it was to run."""
    _, descriptors, *_ = socket.recv_fds(connection, 1, 3)
    if not (line := connection.makefile().readline()).endswith("\n"):
        os._exit(1)
    threading.Thread(target=lambda: connection.recv(1) or os._exit(1), daemon=True).start()
    job = json.loads(line)
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.chdir(job["folder"])
    os.environ.clear()
    os.environ.update(job["env"])
    sys.path[:] = job["path"]
    return job["module"], job["arguments"]


def run(module, arguments):
    sys.argv[:] = [module, *arguments]
    try:
        if module == "dbt":
            sys.modules["dbt.cli.main"].cli(prog_name="dbt")
        else:
            runpy.run_module(module, run_name="__main__", alter_sys=True)
    except SystemExit as end:
        return int(end.code or 0)
    return 0


if __name__ == "__main__":
    serve(*sys.argv[1:])
