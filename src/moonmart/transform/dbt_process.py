"""The dbt command line, in a process that does not outlive the moonmart that started it.

The dbt command to run arrives as a line of JSON on standard input. If the process is started with arguments, they are
a `dbt parse` that runs first. The command then reuses that manifest, and both print their events as lines of JSON.
"""

import gc
import json
import os
import pkgutil
import sys
from typing import Any

from moonmart import lifeline

SET_UP = "MOONMART_DBT_SET_UP"
"""The variable in which an engine may name a function, as `module:name`, to call before dbt connects."""
PARSED = "moonmart: parsed"


def _print(event: Any) -> None:
    from dbt_common.events.functions import env_scrubber, msg_to_json

    print(env_scrubber(msg_to_json(event)) + "\n", end="", flush=True)


def _drop_debug_events() -> None:
    """A build fires thirty for each model and test, and dbt would spell each out before it looks at its level."""
    from dbt_common.events.base_types import BaseEvent, EventLevel
    from dbt_common.events.event_manager import EventManager
    from dbt_common.events.event_manager_client import ctx_set_event_manager

    class Manager(EventManager):
        def fire_event(
            self,
            e: BaseEvent,
            level: EventLevel | None = None,
            node: Any = None,
            force_warn_or_error_handling: bool = False,
        ) -> None:
            if force_warn_or_error_handling or (level or e.level_tag()) != EventLevel.DEBUG:
                super().fire_event(e, level, node, force_warn_or_error_handling)

    ctx_set_event_manager(Manager())


def main() -> None:
    commands = lifeline.watch_standard_input()
    gc.disable()  # Importing dbt makes many objects and no garbage.
    from dbt.cli.main import cli, dbtRunner

    if set_up := os.environ.get(SET_UP):
        pkgutil.resolve_name(set_up)()
    manifest, parse = None, sys.argv[1:]
    callbacks: list[Any] = [_print] if parse else []
    if parse:
        _drop_debug_events()
        parsed = dbtRunner(callbacks=callbacks).invoke(parse)
        if not parsed.success:
            sys.exit(2)
        manifest = parsed.result
        print(PARSED, flush=True)
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    sys.argv[1:] = json.loads(commands.get())  # dbt looks there to tell given options from defaults.
    cli(prog_name="dbt", obj={"manifest": manifest, "callbacks": callbacks})


if __name__ == "__main__":
    main()
