"""Runs each dbt of the tests as a fork of a process that has already imported dbt, which saves two seconds a start.

moonmart, a shell or a test starts dbt's Python as usual. That Python imports `site/sitecustomize.py`, which hands its
arguments, folder, environment and pipes to `server.py`, waits for the fork, and exits with the fork's status.

dbt starts in the ordinary way on systems other than Linux, in another namespace or virtual environment, and where
the environment is `unforked()`.
"""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.forked_dbt.site.sitecustomize import FOLDER, address_in

SITE = Path(__file__).with_name("site")
# A fork that is killed leaves semaphores, which Python's tracker removes with a warning.
PYTHON = [sys.executable, "-X", "utf8", "-W", "ignore:resource_tracker"]


@contextmanager
def serving(adapters=()):
    """`adapters` are imported beside DuckDB's. The server does nothing until the first dbt is wanted."""
    if sys.platform != "linux":
        yield
        return
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address_in(folder))
        listener.listen()
        command = [*PYTHON, "-m", f"{__name__}.server", folder, str(listener.fileno()), *adapters]
        # The server is waited for, so that its CPU time and that of its forks count as the tests'.
        with subprocess.Popen(command, cwd=SITE.parents[2], stdin=subprocess.PIPE, pass_fds=[listener.fileno()]):
            listener.close()  # If the server fails, nobody is left waiting for it.
            os.environ.update({FOLDER: folder} | with_path(SITE))
            yield


def with_path(folder):
    """The variable that puts a folder before the rest of Python's path."""
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}


def unforked():
    return {name: value for name, value in os.environ.items() if name != FOLDER}
