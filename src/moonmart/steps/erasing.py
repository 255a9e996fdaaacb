"""The inventory of all places that can hold a load's rows, and the erasure that walks it.

An erasure needs a build that passes, so it can fail halfway. It is therefore written down before anything is deleted,
and the record stays until every target has published without the rows. Each step can be repeated.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from moonmart import files
from moonmart.steps.context import Context
from moonmart.store import recovery, undo
from moonmart.store.ledger import Entry
from moonmart.transform import extensions, leftovers


@dataclass(frozen=True)
class Erasure:
    """The record holds no name, since a name may be the very thing to erase."""

    load_ids: Sequence[str] = ()
    checksums: Sequence[str] = ()
    kinds: Sequence[str] = ()
    targets: Sequence[str] = ()
    """The targets that may still hold rows."""
    has_files: bool = False
    """The workspace's files are yet to be cleared."""


def recorded(context: Context) -> Erasure:
    return Erasure(**json.loads(_record(context).read_bytes())) if _record(context).exists() else Erasure()


def is_due(context: Context) -> bool:
    return context.target.name in recorded(context).targets


def unfinished(context: Context) -> list[str]:
    """A sentence for each target that still holds erased rows."""
    return [
        f"An erasure is unfinished: the target {name} still holds the rows. "
        f"{context.command('build', target=name)} finishes it, once its tests pass."
        for name in recorded(context).targets
        if name in context.targets
    ]


def begin(context: Context, entries: Sequence[Entry]) -> None:
    """Write down that these forgotten loads are to be erased, besides any whose erasure is unfinished."""
    old, built = recorded(context), context.workspace.built_targets(context.subject.name)
    # Without a load, this is the second target's turn, or a sweep of this target alone.
    targets = sorted({*old.targets, *(built if entries else ()), context.target.name})
    added = {"load_ids": "load_id", "checksums": "checksum", "kinds": "kind"}
    merged = {name: sorted({*getattr(old, name), *(getattr(e, own) for e in entries)}) for name, own in added.items()}
    _save(context, Erasure(**merged, targets=targets, has_files=True))
    kept = {entry.archive_path for entry in context.store.ledger.entries if entry.load_id not in merged["load_ids"]}
    for path in sorted({entry.archive_path for entry in entries} & kept):
        context.out.warn(f"{context.store.archive / path} stays, since other loads come from it too.")


def clear_files(context: Context) -> None:
    """The first step, which needs no build. Every command that loads or builds takes it first, if it is still due."""
    store, erasure = context.store, recorded(context)
    if erasure.has_files:
        gone = [e for e in store.ledger.entries if e.status == "forgotten" and e.load_id in erasure.load_ids]
        store.reduce_to(store.ledger.without(gone))
        for path in list(_copies(context, erasure)):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        for target in context.workspace.built_targets(context.subject.name):  # A build's findings quote rows.
            files.write_json(context.workspace.last_build_file(context.subject.name, target), {})
        context.subject.erase_unused(store.database)
        _save(context, replace(erasure, checksums=(), kinds=(), has_files=False))
        if is_due(context):
            context.target.publisher.discard_previous()


def drop_leftovers(context: Context) -> None:
    """The second step. The build that follows it writes every other table again."""
    if dropped := leftovers.drop_all(context.dbt().manifest(), context.target):
        names = ", ".join(".".join(relation) for relation in dropped)
        context.out.say(f"Dropped the tables of models and tests that no longer exist: {names}.")


def finish(context: Context) -> None:
    """The last step, once a build without the rows is published."""
    target, erasure = context.target, recorded(context)
    target.publisher.discard_previous()
    if target.shared:
        target.shared.purge()
    context.store.save_history(afresh=True)
    recovery.compact(context.store)
    _save(context, replace(erasure, targets=[name for name in erasure.targets if name != target.name]))
    context.out.say("Erased the files, the previous build, and every copy of their rows that moonmart had made.")
    if own := context.dbt().manifest().history(bundled=False):
        context.out.warn(
            f"Your own models keep their history, which may hold the rows: {', '.join(n for _, n in own)}."
        )
    if (dagster := context.workspace.root / "dagster").exists():
        context.out.warn(f"Dagster's logs of past runs may quote the rows. To clear them, delete {dagster}.")
    for sentence in unfinished(context):
        context.out.warn(sentence)


def _copies(context: Context, erasure: Erasure) -> Iterator[Path]:
    """The files and folders that may hold the rows, and that no build writes again."""
    workspace, store, subject = context.workspace, context.store, context.subject.name
    kept = {store.archive / entry.archive_path for entry in store.ledger.entries}
    for checksum in erasure.checksums:
        yield from set(store.archive.glob(f"files/{checksum[:24]}_*")) - kept

    # Only the copies of a feed table that is not being erased are sure to be free of the rows.
    feed = [table for table in store.raw_tables.tables if table.overwritten_by]
    kinds = {entry.kind for entry in store.ledger.entries}
    in_use = [t for t in feed if t.overwritten_by in kinds or store.database.has_rows(("raw", t.name))]
    spared = [table for table in in_use if table.overwritten_by not in erasure.kinds]
    names = {name for table in spared for name in (table.name, table.history_node)}
    yield from (path for path in store.archive.glob("set-aside/*") if names.isdisjoint(path.name.split(".")))
    for table in (table for table in feed if table not in spared):
        yield from undo.outdated(store.archive, table, store.ledger)

    yield from workspace.working(subject).parent.glob(f"{subject}-before-*")  # Set aside by `rebuild`.
    yield store.scratch.with_suffix(".spill")
    yield from (workspace.report(subject, target) for target in (*context.targets, *workspace.built_targets(subject)))
    for project in {context.project, *extensions.of(context.project)}:  # dbt's errors quote values.
        yield from (project / "logs", project / "target")


def _record(context: Context) -> Path:
    return context.store.archive / "erasure.json"


def _save(context: Context, erasure: Erasure) -> None:
    files.write_json(_record(context), asdict(erasure)) if erasure.targets else _record(context).unlink()
