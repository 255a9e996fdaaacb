"""Prints a subject's status."""

from moonmart.api import Status
from moonmart.cli.output import as_table, printable
from moonmart.messages import counted
from moonmart.sql import Rows

_STATES = {"pass": "pass", "warn": "warn: it is getting old", "error": "error: it is old, though that stops no build"}


def print_status(subject: str, status: Status) -> None:
    print(f"{subject}: {counted(sum(entry.status == 'loaded' for entry in status.loads), 'file')} loaded")
    if status.loads:
        print()
        loads = sorted(status.loads, key=lambda entry: (entry.scope, str(entry.load_date), entry.kind))
        rows = [
            (e.load_id, *e.slot, e.row_count, e.reject_count, e.status, f"{e.loaded_at:%Y-%m-%d %H:%M}", e.file_name)
            for e in loads
        ]
        as_table(
            Rows(("load", "scope", "date", "kind", "rows", "rejects", "status", "loaded (UTC)", "file"), list(rows))
        )
    if status.load_warnings:
        print()
        for warning in status.load_warnings:
            print(printable(f"Warning: {warning}"))
    if status.freshness:
        print()
        ages = [(item.source, f"{item.newest:%Y-%m-%d %H:%M}", _STATES[item.state]) for item in status.freshness]
        as_table(Rows(("source", "newest data (UTC)", "freshness"), list(ages)))
    print()
    if status.is_busy:
        print("Another program has the store open, so freshness is not shown.")
    for problem in status.problems:
        print(printable(problem))
    print(f"Published: the build of {status.published.build.finished_at}" if status.published else "Published: nothing")
    if build := status.last_build:
        outcome = "failed" if build.failures else f"{counted(build.tests_passed, 'test')} passed"
        print(f"Last build: {build.finished_at}, {outcome}, {counted(len(build.warnings), 'warning')}")
        for label, texts in (("Failed", build.failures), ("Warning", build.warnings)):
            for text in texts:
                print(printable(f"{label}: {text}"))
