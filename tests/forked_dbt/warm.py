"""The server that forks imports this. It does once what each dbt would do: import modules and compile code."""

import gc
import importlib
import tempfile
from pathlib import Path

import psutil

gc.disable()

FILES = {
    "profiles.yml": "warm: {target: dev, outputs: {dev: {type: duckdb}}}",
    "dbt_project.yml": "{name: warm, profile: warm, flags: {send_anonymous_usage_stats: false}}",
    "models/one.sql": "select 1 as id",
    "models/one.yml": """
sources: [{name: raw, tables: [{name: one}]}]
models: [{name: one, columns: [{name: id, data_tests: [unique]}]}]
""",
}


def warm_up(folder):
    from dbt.cli.main import dbtRunner
    from dbt_common.clients.jinja import template_cache
    from dbt_common.events.functions import reset_metadata_vars

    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    # The static parser starts a pool of threads, for which a fork would wait for ever.
    options = ["--quiet", "--no-static-parser", f"--project-dir={folder}", f"--profiles-dir={folder}"]
    for _ in ("saves a parse", "reads it"):
        parsed = dbtRunner().invoke(["parse", *options])
    for macro in parsed.result.macros.values():
        template_cache.get_node_template(macro)
    for module in ("dbt.task.build", "dbt.task.list", "agate"):
        importlib.import_module(module)
    reset_metadata_vars()  # dbt reads these from the environment once, and each fork has an environment of its own.


with tempfile.TemporaryDirectory() as temporary:
    warm_up(Path(temporary))
assert psutil.Process().num_threads() == 1, "A fork would lack the other threads."
gc.freeze()
