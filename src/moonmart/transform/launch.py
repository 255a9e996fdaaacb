"""dbt's process, which waits for its arguments, and so can start while moonmart is still reading files."""

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_COMMAND = (sys.executable, "-P", "-m", "moonmart.transform.dbt_process")
_PARSE = ("--log-level=none", "--log-level-file=none", "--no-write-json", "parse")


@dataclass(frozen=True)
class Launch:
    project: Path
    environment: Mapping[str, str]
    captures_output: bool

    def start(self, warm_up: Sequence[str] = ()) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            [*_COMMAND, *warm_up],
            cwd=self.project,
            env=self.environment,
            stdin=subprocess.PIPE,  # dbt ends when this closes, which it does however moonmart ends.
            stdout=subprocess.PIPE if self.captures_output else None,
            stderr=subprocess.STDOUT if self.captures_output else None,
            encoding="utf-8",
            errors="replace",
        )


class Standby:
    """At most one process that has parsed the project. It touches no warehouse until it is given its arguments."""

    def __init__(self) -> None:
        self.expected: Launch | None = None
        """How the coming build will be launched. Without it nothing starts early."""
        self._process: subprocess.Popen[str] | None = None

    def start(self) -> None:
        if self.expected and not self._process:
            self._process = self.expected.start(_PARSE)

    def run(self, launch: Launch, arguments: Sequence[str], late: Mapping[str, str]) -> "subprocess.Popen[str]":
        """Give the arguments, and `late` environment variables, to the waiting process if it fits, or to a new one."""
        if self._process and (launch != self.expected or self._process.poll() is not None):
            self.dismiss()
        process, self._process = self._process or launch.start(), None
        with suppress(BrokenPipeError):  # It has failed already, and its output says why.
            print(json.dumps([list(arguments), dict(late)]), file=process.stdin, flush=True)
        return process

    def dismiss(self) -> None:
        if self._process:
            with self._process as process:
                process.kill()
            self._process = None
