"""Runs the commits that released moonmart's earlier versions."""

import os
import subprocess

import pytest

from tests.forked_dbt import with_path
from tests.support import ROOT, cli, write

FORMAT_1 = "2104079"  # Version 0.1.1.
FORMAT_2 = "a8d2cef"  # Version 0.2.0.

# Version 0.1.1 ran on dbt 1.11, which let a project hold more packages than it lists. These lines make today's dbt do
# the same, and change no file of the workspace.
DBT_IMPORTED = "    from dbt.cli.main import cli, dbtRunner\n"
ANY_PACKAGES = """
    from glob import glob
    from types import SimpleNamespace
    from dbt.config import runtime

    runtime.load_package_lock_config = lambda root: SimpleNamespace(
        packages=[SimpleNamespace(name=None) for _ in glob("dbt_packages/*/", root_dir=root)]
    )
"""


def released_command(folder, commit=FORMAT_1):
    """Unpack the commit in the folder, and return its command line."""
    packed = subprocess.run(["git", "archive", commit, "src"], cwd=ROOT, capture_output=True, check=False)
    if packed.returncode:
        pytest.skip(f"needs the commit {commit}")
    folder.mkdir(exist_ok=True)
    subprocess.run(["tar", "-x"], input=packed.stdout, cwd=folder, check=True)
    if commit == FORMAT_1:
        program = folder / "src/moonmart/transform/dbt_process.py"
        write(program, program.read_text(encoding="utf-8").replace(DBT_IMPORTED, DBT_IMPORTED + ANY_PACKAGES))

    def run(workspace, *arguments, status=0):
        done = cli("--workspace", workspace, *arguments, env=os.environ | with_path(folder / "src"))
        assert done.returncode == status, done.stderr
        return done

    return run
