"""Runs dbt on a project, in a process of its own, because dbt keeps DuckDB's lock until it exits."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from moonmart import cache, files
from moonmart.cache import Cache
from moonmart.errors import BuildFailed, Refused
from moonmart.messages import Messages
from moonmart.transform import dbt_process
from moonmart.transform.manifest import Manifest
from moonmart.transform.parses import Names, Start

NO_TELEMETRY = {"DBT_SEND_ANONYMOUS_USAGE_STATS": "false", "DO_NOT_TRACK": "1", "PYTHONUTF8": "1"}
_SAVED_PARSE = "partial_parse.msgpack"
_COMMAND = (sys.executable, "-P", "-m", dbt_process.__name__)
# A debug log costs an eighth of a small build's time. The SQL that ran is under the target path in any case.
_QUIET = ("--log-level=none", "--log-format-file=text", "--log-level-file=info", "--no-use-colors")
_DEPENDENTS = "MOONMART_DEPENDENTS"
_NAMES_A_DISABLED_MODEL = re.compile(r"'(exposure|semantic_model)\.[^']*' .*which is disabled")
_BUILDING = {"build", "run", "seed", "snapshot", "test", "clone", "retry", "run-operation"}
_LOOKING = {"clean", "compile", "debug", "deps", "docs", "init", "list", "ls", "parse", "show", "source"}


@dataclass(frozen=True)
class Outcome:
    succeeded: bool
    results: Sequence[dict[str, Any]]
    """The entries of dbt's `run_results.json`."""
    errors: Sequence[str]
    """What dbt logged as errors, which is all there is when it stops before any model runs."""
    printed: Sequence[str] = ()


@dataclass
class Dbt:
    """A process parses the project, and then waits for one command. Until that comes it touches no warehouse."""

    project: Path
    profiles: Path
    """The folder of `profiles.yml`."""
    artefacts: Path
    """dbt's target path."""
    environment: Mapping[str, str]
    out: Messages
    variables: str | None = None
    is_generic: bool = False
    """Neither the project nor its profile holds anything of the user's, so other workspaces may have its parse."""
    _process: "subprocess.Popen[str] | None" = field(default=None, init=False)
    _manifest: Manifest | None = field(default=None, init=False)
    _has_parsed: bool = field(default=False, init=False)
    _start: Start = field(init=False)

    @staticmethod
    def builds(arguments: Sequence[str]) -> bool:
        """Whether this command line makes tables, and so needs the raw ones."""
        return next((word in _BUILDING for word in arguments if word in _BUILDING | _LOOKING), False)

    def start(self, *, afresh: bool = False) -> "subprocess.Popen[str]":
        """Begin to parse, beside whatever else is to be done first."""
        if self._process is None:
            self._restore_parse(afresh=afresh)
            # A DBT_ variable meant for another project could redirect the build or leave out its tests.
            inherited = {k: v for k, v in os.environ.items() if not k.startswith("DBT_") or k.startswith("DBT_ENV_")}
            self._process = self._spawn([*_QUIET, "parse", *self._vars], inherited, subprocess.PIPE)
        return self._process

    def manifest(self) -> Manifest:
        if self._manifest is None:
            self._parsed()
            self._manifest = Manifest(json.loads((self.artefacts / "manifest.json").read_bytes()))
        return self._manifest

    def run(self, arguments: Sequence[str], description: str) -> Outcome:
        """Run a command quietly, showing its progress."""
        results_file, errors, printed, done = self.artefacts / "run_results.json", [], [], 0
        results_file.unlink(missing_ok=True)
        try:
            with self.out.step(description) as advance:
                process = self._parsed()
                _tell(process, [*_QUIET, *arguments, *self._vars])
                for event in _events(process):
                    self.out.dbt_event(event)
                    if event["info"]["level"] == "error":
                        errors.append(event["info"]["msg"].strip())
                    elif event["info"].get("name") == "PrintEvent":
                        printed.append(event["info"]["msg"])
                    if total := event["data"].get("total") or event["data"].get("num_models"):
                        done = max(done, event["data"].get("index", 0))
                        advance(done, total)
                status = process.wait()
        finally:
            self.close()
        try:
            return Outcome(status == 0, json.loads(results_file.read_bytes())["results"], errors, printed)
        except FileNotFoundError:
            return Outcome(status == 0, [], errors, printed)
        except ValueError:  # The disk filled while dbt was writing its results.
            return Outcome(False, [], errors, printed)

    def select(self, selectors: Sequence[str]) -> frozenset[str]:
        """The unique ids of what the selectors match."""
        arguments = ["ls", "--output=json", "--output-keys=unique_id", *(f"--select={s}" for s in selectors)]
        if not (outcome := self.run(arguments, "Finding the selection")).succeeded:
            raise Refused("\n".join(outcome.errors))
        if not (ids := frozenset(json.loads(line)["unique_id"] for line in outcome.printed if line.startswith("{"))):
            raise Refused(f"--select {' '.join(selectors)} matches nothing. Nothing was built.")
        return ids

    def pass_through(self, arguments: Sequence[str]) -> int:
        """Run dbt as the user would, on their terminal, and return its exit status."""
        self.close()
        self._restore_parse(exact=True)  # Nobody checks what this dbt makes of it.
        self._process = self._spawn([], os.environ, None)
        try:
            _tell(self._process, arguments)
            return self._process.wait()
        finally:
            self.close()

    def copy_parse(self, artefacts: Path) -> None:
        """Put the present parse into another target path."""
        artefacts.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self.artefacts / _SAVED_PARSE, artefacts / _SAVED_PARSE)

    def close(self) -> None:
        process, self._process, self._has_parsed = self._process, None, False
        if process:
            with _past_a_broken_pipe(), process:
                process.kill()

    @property
    def _vars(self) -> list[str]:
        return ["--vars", self.variables] if self.variables else []

    def _parsed(self) -> "subprocess.Popen[str]":
        while not self._has_parsed:
            errors = _errors_of_parse(self.start())
            parse = (self.artefacts / _SAVED_PARSE).read_bytes() if errors is None else None
            if not self._start.admits(parse):  # Something else changed, such as an environment variable.
                self.close()
                self.start(afresh=True)
            elif parse:
                self._has_parsed = True
                if not self._start.is_exact and self._names() == self._start.names:  # No file was edited meanwhile.
                    self._start.keep(parse)
            elif _NAMES_A_DISABLED_MODEL.search("\n".join(errors or ())) and _DEPENDENTS not in self.environment:
                self.close()
                self.out.say("A disabled model is one that moonmart's exposures or metrics name, so they are left out.")
                self.environment = {**self.environment, _DEPENDENTS: "false"}
            else:
                self.close()
                raise BuildFailed("\n".join([f"dbt cannot parse {self.project}:", *(errors or [])[-20:]]))
        return self.start()

    @property
    def _cache(self) -> Cache:
        # A parse holds the values of the variables that it read, and of all that start with DBT_ENV_CUSTOM_ENV_.
        has_variables = self.variables or any(name.startswith(("DBT_ENV_CUSTOM", _DEPENDENTS)) for name in os.environ)
        return cache.shared() if self.is_generic and not has_variables else Cache(self.project / "target/parses", 6)

    def _names(self) -> Names:
        given = [self.environment.get(name) for name in ("DBT_TARGET", _DEPENDENTS)]
        profiles = (self.profiles / "profiles.yml").read_bytes()
        return Names.of(self.project, profiles, given, self.variables, version("dbt-core"))

    def _restore_parse(self, *, afresh: bool = False, exact: bool = False) -> None:
        """Whatever parse lies in dbt's target path goes, since plain dbt may have updated it."""
        names, saved = self._names(), self.artefacts / _SAVED_PARSE
        self._start = Start(self._cache, names) if afresh else Start.best(self._cache, names)
        saved.unlink(missing_ok=True)
        if self._start.parse and (self._start.is_exact or not exact):
            with files.replacing(saved, durable=False) as draft:
                draft.write_bytes(self._start.parse)

    def _spawn(self, parse: Sequence[str], inherited: Mapping[str, str], output: int | None) -> "subprocess.Popen[str]":
        # dbt's parse keeps the project's path as it is given, and a relative one is right in every workspace.
        places = {"PROJECT_DIR": ".", "PROFILES_DIR": self.profiles, "TARGET_PATH": self.artefacts}
        return subprocess.Popen(
            [*_COMMAND, *parse],
            cwd=self.project,
            env={**inherited, **NO_TELEMETRY, **self.environment, **{f"DBT_{k}": str(v) for k, v in places.items()}},
            stdin=subprocess.PIPE,  # dbt ends when this closes, which it does however moonmart ends.
            stdout=output,
            stderr=output and subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )


@contextmanager
def _past_a_broken_pipe() -> Iterator[None]:
    """Windows reports one as EINVAL."""
    try:
        yield
    except OSError as error:
        if not isinstance(error, BrokenPipeError) and error.errno != errno.EINVAL:
            raise


def _tell(process: "subprocess.Popen[str]", arguments: Sequence[str]) -> None:
    with _past_a_broken_pipe():  # It has failed already, and its output says why.
        print(json.dumps(list(arguments)), file=process.stdin, flush=True)


def _errors_of_parse(process: "subprocess.Popen[str]") -> list[str] | None:
    """Wait until the process has parsed the project, and return None, or until it has failed."""
    errors = []
    for event in _events(process):
        if event["info"]["msg"].strip() == dbt_process.PARSED:
            return None
        if event["info"]["level"] == "error":
            errors.append(event["info"]["msg"].strip())
    return errors


def _events(process: "subprocess.Popen[str]") -> Iterator[dict[str, Any]]:
    for line in process.stdout or ():
        if line.startswith('{"data"'):
            yield json.loads(line)
        else:
            yield {"info": {"level": "error", "msg": line}, "data": {}}
