"""The command that starts Dagster."""

import signal
from contextlib import suppress
from typing import Annotated

import typer

from moonmart.cli import options as o
from moonmart.cli.terminal import Terminal


def dagster(
    subjects: Annotated[list[str] | None, typer.Argument(metavar="SUBJECT", help="By default, all.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port on 127.0.0.1; 0 takes a free one.")] = 3000,
    target: o.Target = None,
    workspace: o.Workspace = None,
) -> None:
    """Start Dagster, which loads the files that you drop into a folder, and builds every day.

    It serves its pages on 127.0.0.1 until you press Ctrl-C. It needs the extra `dagster`.

    Example: moonmart dagster airbnb --port 3000
    """
    from moonmart.orchestration.server import serve

    folder = o.located(workspace)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        serve(folder, subjects or (), target, port, Terminal(), typer.echo)
