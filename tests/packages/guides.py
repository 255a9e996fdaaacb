"""Follows a guide as its reader would: saves the blocks that have a title, and runs the `console` blocks."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support import ROOT, write

GUIDES = ROOT / "docs/guides"
BLOCK = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', re.M | re.S)
# A command goes on over the lines that are indented, up to the end of its quotation marks or its last backslash.
COMMAND = re.compile(r'^\$ ((?:[^"\\\n]|\\.|"[^"]*")*)\n(.*?)(?=^\$ |\Z)', re.M | re.S)


def run(command, home):
    """The exit status, and all that the command printed, with the reader's folder as `...`."""
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    variables["DBT_USE_COLORS"] = "false"
    done = subprocess.run(
        command, shell=True, cwd=home, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
    )
    return done.returncode, done.stdout.decode().replace(str(home), "...")


def follow(name, home, edit=lambda text: text):
    """Returns the exit statuses other than 0. `edit` may put the reader's own values into a file."""
    statuses = []
    for language, title, text in BLOCK.findall((GUIDES / name).read_text(encoding="utf-8")):
        assert language == "console" or title, f"{name} has a block that is neither run nor saved: {text}"
        if title:
            write(home / title, edit(text))
            continue
        for command, shown in COMMAND.findall(text):
            status, printed = run(command, home)
            lenience = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.OutputChecker().check_output(shown, printed, lenience), f"$ {command}\n{printed}"
            statuses += [status] if status else []
    return statuses
