"""Puts dbt's results into words, with the first failing rows of each test."""

from collections.abc import Callable, Mapping
from typing import Any

from moonmart.messages import counted, excerpt
from moonmart.sql import Relation, Rows
from moonmart.transform.manifest import Manifest, keeps_failing_rows
from moonmart.transform.runner import Outcome

ROWS_SHOWN = 3

Sample = Callable[[Relation, int], Rows]


def failures(outcome: Outcome, manifest: Manifest, sample: Sample) -> list[str]:
    found = [_finding(r, manifest, _kept(outcome, sample)) for r in outcome.results if r["status"] in ("fail", "error")]
    return found or ([] if outcome.succeeded else ["\n".join(outcome.errors[-20:]) or "dbt ended without a result."])


def warnings(outcome: Outcome, manifest: Manifest, sample: Sample) -> list[str]:
    return sorted(_finding(r, manifest, _kept(outcome, sample)) for r in outcome.results if r["status"] == "warn")


def _kept(outcome: Outcome, sample: Sample) -> Sample | None:
    """After a hook has failed, the one that keeps the failing rows may not have run."""
    hooks = [result for result in outcome.results if result["unique_id"].startswith("operation.")]
    return sample if all(hook["status"] == "success" for hook in hooks) else None


def _finding(result: Mapping[str, Any], manifest: Manifest, sample: Sample | None) -> str:
    node = manifest.nodes.get(result["unique_id"], {})
    name = node.get("name", result["unique_id"])
    if result["status"] == "error" or node.get("resource_type") != "test":
        return f"{name}: {(result['message'] or '').strip()}"
    description = " ".join(node["description"].split())
    count = counted(result["failures"], "row")
    warned, failed = f"The test {name} found {count}. {description}", f"{name}: {count}. {description}"
    lines = [(warned if result["status"] == "warn" else failed).strip()]
    if sample and keeps_failing_rows(node):
        rows = sample((node["schema"], node["alias"]), ROWS_SHOWN).records()
        lines += ["    " + ", ".join(_cell(*cell) for cell in list(row.items())[:8]) for row in rows]
        if result["failures"] > len(rows):
            lines.append(f"    `moonmart query --working` finds them all in {node['schema']}.{node['alias']}.")
    return "\n".join(lines)


def _cell(column: str, value: object) -> str:
    return f"{column}={'null' if value is None else excerpt(value, 40)}"
