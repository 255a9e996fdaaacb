"""Does once what each dbt would do: imports its modules, and compiles its code and templates."""

import gc
import importlib
import os
import sys
from pathlib import Path

import psutil

FILES = {
    "profiles.yml": "warm: {target: dev, outputs: {dev: {type: duckdb, settings: {threads: 1}}}}",
    "dbt_project.yml": "{name: warm, profile: warm, flags: {send_anonymous_usage_stats: false}}",
    "packages.yml": "packages: [{local: dbt_packages/airbnb}, {local: dbt_packages/moonmart}]",
    "models/one.sql": "select 1 as id",
    "models/one.yml": "models: [{name: one, columns: [{name: id, data_tests: [unique]}]}]",
}
BUNDLED = Path(__file__).parents[2] / "src/moonmart/dbt"


def warm_up(folder, adapters):
    gc.disable()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Some adapters import numpy, which would start threads.
    from dbt.cli.main import dbtRunner
    from dbt_common.clients.jinja import template_cache
    from dbt_common.events.functions import reset_metadata_vars

    from tests.forked_dbt import shortcuts

    shortcuts.take(folder)
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    (folder / "dbt_packages").mkdir()
    for name, source in {"airbnb": "airbnb", "moonmart": "common"}.items():  # They have every kind of node.
        (folder / "dbt_packages" / name).symlink_to(BUNDLED / source)
    options = ["--quiet", "--log-level-file=none", f"--project-dir={folder}", f"--profiles-dir={folder}"]
    options += ["--no-static-parser"]  # It starts a pool of threads, for which a fork would wait for ever.
    for macro in dbtRunner().invoke(["parse", *options]).result.macros.values():
        template_cache.get_node_template(macro)
    assert dbtRunner().invoke(["build", "--select=one", *options]).success
    importlib.import_module("dbt.adapters.duckdb").DuckDBConnectionManager.close_all_connections()
    for module in ("dbt.task.list", *(f"dbt.adapters.{adapter}" for adapter in adapters)):
        importlib.import_module(module)
    reset_metadata_vars()  # dbt reads these from the environment once, and each fork has an environment of its own.
    assert "moonmart" not in sys.modules, "A fork may be asked for another version of it."
    assert psutil.Process().num_threads() == 1, "A fork would lack the other threads."
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
