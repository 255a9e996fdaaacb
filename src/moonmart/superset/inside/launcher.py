"""Runs a module or a script until standard input closes. The files in this folder run without moonmart installed.

A script's `main` is given the job, which is the first line of standard input, and a function that sends the parent a
line. All else that is printed goes to standard error.
"""

import gc
import json
import os
import runpy
import sys
from pathlib import Path


def main() -> None:
    gc.set_threshold(100_000)  # Superset's imports make many objects and no garbage.
    lifeline = runpy.run_path(str(Path(__file__).parents[2] / "lifeline.py"))
    job = json.loads(lifeline["watch_standard_input"]().get())
    parent = os.dup(1)
    os.dup2(2, 1)
    del sys.argv[0]
    if sys.argv[0].endswith(".py"):
        sys.path.append(str(Path(sys.argv[0]).parent))  # So that it can import the files beside it.
        runpy.run_path(sys.argv[0])["main"](job, lambda line: os.write(parent, f"{line}\n".encode()))
    else:
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
