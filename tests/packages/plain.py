"""A dbt project that knows nothing of moonmart but its packages, which it installs as the manual says."""

import json
import os
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import yaml

from moonmart.transform.manifest import BUNDLED
from tests.support import ROOT, write

TOOLS = ROOT / ".cache/dbt2"
"""What scripts/install_dbt2.sh installs."""
OFFLINE = ROOT / "scripts/loopback_only.sh"
"""dbt 2 and `mf` look for newer versions of themselves when they start."""


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/reference" / page).read_text(encoding="utf-8"), re.S)


def repository(folder):
    """The URL of a new git repository of the packages as they are now, committed or not. Its tag is v1."""
    shutil.copytree(BUNDLED, folder / "src/moonmart/dbt")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    unconfigured = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    for command in ("init", "add .", "commit -m Packages", "tag v1"):
        subprocess.run([*git, *command.split()], cwd=folder, env=unconfigured, check=True, capture_output=True)
    return folder.as_uri()


def run(command, folder, status=0, **environment):
    """Returns what the command printed."""
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == status, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout + done.stderr


def dbt1(folder, *arguments, **options):
    return run([Path(sys.executable).with_name("dbt"), "--no-use-colors", *arguments], folder, **options)


def dbt2(folder, *arguments, **options):
    program = TOOLS / os.environ.get("MOONMART_TEST_DBT2", "alpha") / "bin/dbt"
    driver = dict.fromkeys(("LD_LIBRARY_PATH", "ADBC_DRIVER_PATH"), str(TOOLS / "driver"))
    return run([OFFLINE, program, *arguments], folder, **driver, **options)


def mf(folder, *arguments):
    return run([OFFLINE, sys.executable, TOOLS / "mf/bin/mf", *arguments], folder, PYTHONPATH=str(TOOLS / "mf"))


class PlainProject:
    def __init__(self, folder, output, settings="", program=dbt1):
        self.folder, self.dbt = folder, partial(program, folder)
        write(folder / "dbt_project.yml", f"name: mine\nprofile: mine\n{settings}")
        self.connect(output)

    def install(self, url, subject):
        packages = blocks("packages.md", "yaml")[0].replace("URL", url).replace("REVISION", "v1")
        write(self.folder / "packages.yml", packages.replace("airbnb", subject))
        self.dbt("deps")

    def connect(self, output):
        write(self.folder / "profiles.yml", yaml.safe_dump({"mine": {"target": "dev", "outputs": {"dev": output}}}))

    def manifest(self):
        return json.loads((self.folder / "target/manifest.json").read_bytes())
