"""Starts dbt. It runs in a process of its own because it keeps DuckDB's lock until it exits."""

import json
import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from moonmart.engines import LOCAL
from moonmart.session import Session, Site
from moonmart.transform.launch import Launch


@dataclass(frozen=True)
class Outcome:
    succeeded: bool
    results: Sequence[dict[str, Any]]
    """The entries of dbt's `run_results.json`."""
    errors: Sequence[str]
    """What dbt logged as errors, which is all there is when it stops before any model runs."""


def run(
    session: Session[Any],
    arguments: Sequence[str],
    description: str,
    site: Site | None = None,
    *,
    unsettled_from: date | None = None,
) -> Outcome:
    """Run dbt quietly, showing its progress, on the session's target unless another site is given."""
    site = site or session.site
    results_file = artefacts(session, site) / "run_results.json"
    results_file.unlink(missing_ok=True)
    # A debug log costs an eighth of a small build's time. The SQL that ran is under the target path in any case.
    quiet = ["--log-format=json", "--log-format-file=text", "--log-level-file=info", "--no-use-colors"]
    late = {"MOONMART_UNSETTLED_FROM": str(unsettled_from or "")}
    errors, done = [], 0
    with (
        session.out.step(description) as advance,
        _started(session, _launch(session, site, is_ours=True), [*quiet, *arguments], late) as process,
    ):
        for line in process.stdout or ():
            event = _event(line)
            if event["info"]["level"] == "error":
                errors.append(event["info"]["msg"].strip())
            if total := event["data"].get("total") or event["data"].get("num_models"):
                done = max(done, event["data"].get("index", 0))
                advance(done, total)
    results = json.loads(results_file.read_bytes())["results"] if results_file.exists() else []
    session.out.dbt_results(results)
    return Outcome(process.returncode == 0, results, errors)


def expect_build(session: Session[Any]) -> None:
    """Let dbt start and parse as soon as a new file is read. Beside a shared engine's build, that would gain little."""
    if session.site.target == LOCAL:
        session.standby.expected = _launch(session, session.site, is_ours=True)


def pass_through(session: Session[Any], arguments: Sequence[str]) -> int:
    """Run dbt as the user would, on their terminal, and return its exit status."""
    with _started(session, _launch(session, session.site, is_ours=False), arguments, {}) as process:
        return process.wait()


def artefacts(session: Session[Any], site: Site) -> Path:
    """dbt's target path. Each target has its own, so that changing target keeps the other's parse."""
    folder = session.workspace.dbt_project(session.subject.name) / "target"
    return folder if site.target == LOCAL else folder / "targets" / site.target


def manifest(session: Session[Any]) -> dict[str, Any]:
    return dict(json.loads((artefacts(session, session.site) / "manifest.json").read_bytes()))


def _launch(session: Session[Any], site: Site, *, is_ours: bool) -> Launch:
    project = session.workspace.dbt_project(session.subject.name)
    # A DBT_ variable meant for another project could redirect our build or leave out its tests.
    foreign = {name for name in os.environ if is_ours and name.startswith("DBT_") and not name.startswith("DBT_ENV_")}
    inherited = {name: value for name, value in os.environ.items() if name not in foreign}
    ours = environment(session, site) | {"DBT_PROJECT_DIR": str(project), "DBT_PROFILES_DIR": str(project)}
    return Launch(project, inherited | ours, captures_output=is_ours)


@contextmanager
def _started(
    session: Session[Any], launch: Launch, arguments: Sequence[str], late: Mapping[str, str]
) -> Iterator["subprocess.Popen[str]"]:
    session.warehouse.close()
    with session.standby.run(launch, arguments, late) as process:
        try:
            yield process
        except BaseException:
            process.kill()
            raise
        finally:
            process.wait()


def environment(session: Session[Any], site: Site) -> dict[str, str]:
    """What dbt needs in order to work on the site, with telemetry off."""
    return {
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        "DO_NOT_TRACK": "1",
        "PYTHONUTF8": "1",
        "DBT_TARGET": site.target,
        "DBT_TARGET_PATH": str(artefacts(session, site)),
        **site.dbt_environment(),
    }


def _event(line: str) -> dict[str, Any]:
    if line.startswith('{"data"'):
        return dict(json.loads(line))
    return {"info": {"level": "error", "msg": line}, "data": {}}
