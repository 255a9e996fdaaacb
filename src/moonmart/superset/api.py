"""What the two `moonmart superset` commands do."""

import json
import os
import socket
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from moonmart import declared
from moonmart.arguments import StrPath
from moonmart.errors import Refused
from moonmart.messages import Messages
from moonmart.steps import dashboards
from moonmart.superset import bundle, connections, environment, process
from moonmart.superset.connections import PublishedMarts
from moonmart.superset.home import ADMIN_USER, SupersetHome
from moonmart.workspace.folders import Workspace
from moonmart.workspace.settings import read_general


@dataclass(frozen=True)
class Server:
    url: str
    dashboards: Mapping[str, str]
    """Each subject's URL."""
    _home: SupersetHome
    _child: "subprocess.Popen[bytes]"

    def wait(self) -> None:
        """Block until interrupted. Superset does not end by itself, so that is an error."""
        self._child.wait()
        raise process.failure("Superset stopped.", self._home.log)


def export(
    subject: str,
    output: StrPath | None = None,
    workspace: StrPath | None = None,
    *,
    target: str | None = None,
    messages: Messages | None = None,
) -> Path:
    """Write the subject's import bundle, and return its path.

    For a bundled dashboard it connects to nothing. A user's is checked against the columns of the published marts.
    """
    out, folder = messages or Messages(), Workspace.locate(workspace)
    source = connections.source(folder, declared.find_subject(folder, subject).name, target)
    name = bundle.slug(source)
    path = Path(output).expanduser() if output else folder.root / "reports" / f"{name}.superset.zip"
    if path.suffix.lower() != ".zip" or path.is_dir():
        raise Refused(f"The bundle is a zip file, and {path} is no name for one. Give one such as {name}.zip.")
    bundle.write_zip(bundle.contents(source, connections.dashboard(folder, source), source.masked_uri), name, path)
    if source.address.file:
        if not connections.is_published(folder, source):
            out.warn(f"{folder.root} has not published {subject}. The charts need a published build.")
        out.say(f"Superset must be able to read {source.address.file}. For Preset, export with --target.")
    if source.address.by_hand:
        out.say(f"The bundle holds no key. docs/reference/superset.md says how to add {source.address.by_hand}.")
    return path


@contextmanager
def serving(
    workspace: StrPath | None = None, *, port: int = 8088, target: str | None = None, messages: Messages | None = None
) -> Iterator[Server]:
    """Run Superset on loopback, with the dashboard of each subject that is published."""
    out, folder = messages or Messages(), Workspace.locate(workspace)
    settings = read_general(folder, declared.subject_names(folder)).superset
    sources = _published(folder, target)
    bundles = {s.subject: bundle.contents(s, connections.dashboard(folder, s), s.address.uri) for s in sources}
    passwords = {source.address.uri: source.address.password() for source in sources if source.address.password}
    home = SupersetHome(folder.root / "superset")
    home.create()
    try:
        only_one = FileLock(home.folder / "lock").acquire(blocking=False)
    except Timeout:
        raise Refused(f"Superset is already running on {folder.root}. Stop that one first.") from None
    with only_one:
        _check_port(port)
        python = environment.ensure(folder.root / settings.environment_folder.expanduser(), settings.python, out)
        job = {
            "port": port,
            "admin_user": ADMIN_USER,
            "admin_password": home.configure(),
            "passwords": passwords,
            "bundles": bundles,
        }
        _prepare(python, home, out)
        program = [str(process.INSIDE / "serve.py")]
        with process.started(python, program, home.log, variables=home.variables, job=job) as child:
            with out.step("Starting Superset and importing the dashboards"):
                ready = _once_ready(child, out)
            if not ready:
                child.wait()
                raise process.failure("Superset did not start.", home.log)
            url = f"http://127.0.0.1:{ready['port']}"
            out.say(f"Sign in as {ADMIN_USER}, with the password in {home.password_file}.")
            pages = {subject: url + page for subject, page in ready["pages"].items()}
            yield Server(url, pages, home, child)


def _published(workspace: Workspace, target: str | None) -> list[PublishedMarts]:
    names = [name for name in declared.subject_names(workspace) if dashboards.paths(workspace, name)]
    sources = [connections.source(workspace, name, target) for name in names]
    if any(source.address.by_hand for source in sources):
        raise Refused(
            f"This Superset has no driver for {target}'s engine.\n"
            f"`moonmart superset export SUBJECT --target {target}` writes a bundle for your own Superset or Preset."
        )
    if published := [source for source in sources if connections.is_published(workspace, source)]:
        return published
    where, option = (f"on {target}", f" --target {target}") if target else (f"in {workspace.root}", "")
    raise Refused(f"Nothing is published {where}. Start with `moonmart run SUBJECT{option}`.")


def _check_port(port: int) -> None:
    """Refuse a port that is in use now, rather than after minutes of installing."""
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise Refused(
            f"Port {port} cannot be used ({os.strerror(error.errno or 0)}). Choose another with --port."
        ) from None


def _prepare(python: Path, home: SupersetHome, out: Messages) -> None:
    if home.is_prepared(environment.release()):
        return
    home.mark_prepared(None)
    out.say("Setting up Superset's own database.")
    with out.step("Setting up"):
        process.run(python, [str(process.INSIDE / "prepare.py")], home.log, "Setting Superset up", home.variables)
    home.mark_prepared(environment.release())


def _once_ready(child: "subprocess.Popen[bytes]", out: Messages) -> Any:
    """Wait for the server, and return its port and pages, or None if it ended. The import's remarks go to the user."""
    for report in map(json.loads, child.stdout or ()):
        if "note" not in report:
            return report
        out.say(report["note"])
    return None
