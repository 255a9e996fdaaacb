"""Starts dbt's process as a fork of one that has already imported dbt, which saves two seconds on each start.

The fork runs the same `dbt_process.main`, with the same arguments, folder, environment and pipes. A test that runs the
`moonmart` command gets a process started in the ordinary way, and so does every test on systems other than Linux.
"""

import atexit
import multiprocessing.forkserver
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from moonmart.transform import dbt_process, runner


def install():
    if sys.platform == "linux":
        multiprocessing.set_forkserver_preload([f"{__name__}.warm"])
        runner.subprocess = SimpleNamespace(**vars(subprocess) | {"Popen": _start})


def stop():
    """Wait for the server to end, so that its CPU time and that of its forks count as the tests'."""
    multiprocessing.forkserver._forkserver._stop()


def _start(command, *, stdout, **options):
    """Without a pipe, dbt writes to what pytest is capturing just now, which only an ordinary child inherits."""
    return (Fork if stdout else subprocess.Popen)(command, stdout=stdout, **options)


class Fork:
    """As much of `Popen` as moonmart uses."""

    def __init__(self, command, *, cwd, env, encoding, errors, **_):
        context = multiprocessing.get_context("forkserver")
        (its_input, to_it), (from_it, its_output) = context.Pipe(duplex=False), context.Pipe(duplex=False)
        arguments = command[command.index(dbt_process.__name__) + 1 :]
        self._process = context.Process(target=_run, args=(arguments, cwd, env, its_input, its_output))
        with its_input, to_it, from_it, its_output, pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONUTF8", "1")  # For the server, if this is what starts it.
            self._process.start()
            self.stdin = os.fdopen(os.dup(to_it.fileno()), "w", encoding=encoding, errors=errors)
            self.stdout = os.fdopen(os.dup(from_it.fileno()), encoding=encoding, errors=errors)

    def wait(self):
        self._process.join()
        return self._process.exitcode

    def kill(self):
        self._process.kill()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.wait()
        self.stdout.close()
        self.stdin.close()


def _run(arguments, folder, environment, commands, output):
    for connection, descriptor in ((commands, 0), (output, 1), (output, 2)):
        os.dup2(connection.fileno(), descriptor)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[:] = [dbt_process.__file__, *arguments]
    try:
        dbt_process.main()
    finally:
        atexit._run_exitfuncs()  # dbt-duckdb closes its database there, and a fork would exit without that.
