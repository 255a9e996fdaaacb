"""The way of the data: read, store, stage, plan, build and test, publish, report.

Nothing else puts these steps in order, or publishes. The caller holds the locks.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

import duckdb

from moonmart.errors import BuildFailed, MoonmartError, Refused
from moonmart.messages import counted
from moonmart.report import provenance
from moonmart.steps import erasing, forgetting, loading, reporting
from moonmart.steps.context import Context
from moonmart.steps.reporting import Publication
from moonmart.steps.survey import BuildInputs
from moonmart.store import recovery
from moonmart.subjects.base import Request
from moonmart.targets.protocol import Build
from moonmart.transform import building, leftovers, sameness
from moonmart.transform.plan import Command, Fingerprint, Plan, make_plan
from moonmart.transform.runner import Dbt
from moonmart.workspace.folders import DEFAULT_TARGET


def run(context: Context, request: Request) -> Publication:
    """Load the inputs, and publish a build whose tests pass if anything is new."""
    erasing.clear_files(context)
    loading.take_in(context, request, to_publish=True)
    return build(context, "run")


def load(context: Context, request: Request, *, whole: bool = False) -> None:
    if erasing.is_due(context):
        try:
            build(context)
        except MoonmartError as error:  # These very files may be what makes the tests pass.
            context.out.warn(str(error))
    context.sync()
    erasing.clear_files(context)
    loading.take_in(context, request, to_publish=False, whole=whole)
    loading.stage(context, context.claim(to_publish=False))


def build(
    context: Context,
    command: Command = "build",
    *,
    select: Sequence[str] = (),
    full_refresh: bool = False,
    variables: str | None = None,
    forgotten: Collection[str] = (),
) -> Publication:
    """Build and test what is loaded, and publish it if every test passes."""
    erasing.clear_files(context)
    target, dbt, is_erasing = context.target, context.dbt(variables=variables), erasing.is_due(context)
    if command != "run":
        dbt.start()  # It parses while the raw tables are brought up to date.
    loading.stage(context, replace(context.claim(), forgetting={*forgotten, *erasing.recorded(context).load_ids}))

    inputs = BuildInputs(context, target, context.store.database, variables)
    selected = dbt.select(select) if select else frozenset()
    wanted = inputs.wanted(command, selected=selected, full_refresh=full_refresh, is_erasing=is_erasing)
    found = inputs.found()
    plan = make_plan(wanted, found, dbt.manifest)
    if is_erasing:
        erasing.drop_leftovers(context)
    if plan.steps:
        built = _build_and_test(context, plan, wanted.fingerprint, wanted.selected)

    if found.published and plan.publishing == "rolled back":
        return reporting.rolled_back(context, found.published)
    if found.published and (plan.publishing == "unchanged" or (plan.publishing != "yes" and _is_published(context))):
        return reporting.unchanged(context, found.published)
    _publish(context, plan, built)
    if is_erasing:
        erasing.finish(context)
    return reporting.reported(context, built)


def test(context: Context, selectors: Sequence[str]) -> None:
    if not (context.last_build() or context.target.publisher.build()):
        raise Refused(f"Nothing of {context.subject.name} has been built yet, so there is nothing to test.")
    if failures := building.run_tests(context.dbt(), context.target, selectors):
        raise BuildFailed("\n".join(failures))


def forget(context: Context, choice: forgetting.Choice, *, erase: bool) -> Publication:
    ledger, under_way = context.store.ledger, erasing.recorded(context).load_ids
    entries = choice.among(ledger.entries if erase else ledger.remembered, context)
    ids = {entry.load_id for entry in entries}
    is_repeated = erase and erasing.is_due(context) and choice.load_ids <= {*ids, *under_way}
    if choice.is_aimed and (not entries or choice.load_ids - ids) and not is_repeated:
        raise Refused(f"No such load is there. {context.command('status')} lists them.")
    forgetting.forget(context, entries)
    if erase:
        erasing.begin(context, entries)
    publication = build(context, forgotten=ids)
    if not erase:
        forgetting.tell_copies(context, entries)
    return publication


def roll_back(context: Context) -> Publication:
    if erasing.is_due(context):  # No build from before an erasure may come back.
        with context.store.opened():
            build(context)
    if context.target.shared:  # There, a rollback that is cut off can leave marts of both builds.
        building.disown_publication(context.target)
    returning = context.target.publisher.roll_back()
    context.out.say(f"Published the build of {returning.finished_at} again. The loads are unchanged.")
    return reporting.reported(context, returning)


def rebuild(context: Context) -> Publication:
    # A model may have become incremental since the last build, and been run by plain dbt.
    with suppress(MoonmartError, duckdb.Error), context.store.opened():
        leftovers.note_derived(context.dbt().manifest(), context.targets[DEFAULT_TARGET])
    recovery.rebuild(context.store, context.intake().read, context.out)
    with context.store.opened():
        return build(context)


def pass_to_dbt(context: Context, arguments: Sequence[str]) -> int:
    """Run plain dbt. A command that builds nothing leaves the target as it is."""
    dbt = context.dbt()
    if Dbt.builds(arguments):
        loading.stage(context, replace(context.claim(to_publish=False), forgetting=erasing.recorded(context).load_ids))
        if not context.last_build():  # Otherwise, all that dbt makes would be saved as history.
            leftovers.note_derived(dbt.manifest(), context.target)
        if "run-operation" in arguments:  # It runs no hook, and its macro may change any table.
            context.target.set_fingerprint(None)
    else:
        loading.prepare(context, context.store.database)
    context.target.close()
    return dbt.pass_through(arguments)


def _build_and_test(context: Context, plan: Plan, fingerprint: Fingerprint, selected: Collection[str]) -> Build:
    target, dbt, before = context.target, context.dbt(), context.last_build()
    if selected and (others := dbt.manifest().selectors(plan.nodes(dbt.manifest()) - set(selected))):
        context.out.say(f"Also building {counted(len(others), 'model')} that may be outdated.")
    built = building.build_and_test(dbt, target, plan, fingerprint)
    if built.failures:
        context.note_build(built, is_published=False)
        kept = " The published build is unchanged." if target.publisher.build() else ""
        lines = [*built.failures, f"The build failed, so nothing was published.{kept}", *erasing.unfinished(context)]
        raise BuildFailed("\n".join(lines))
    built = replace(
        built,
        warnings=[*reporting.notices(context), *built.warnings],
        reported=dbt.manifest().exposed(f"{context.subject.name}_report"),
        settings=context.claim(to_publish=False).settings,
        files=provenance.inputs(target.loads()),
    )
    context.note_build(built, is_published=False)
    reporting.tell_warnings(context.out, built, before, context.command("status"))
    context.store.save_history()  # Readers never see history that is not saved.
    return built


def _is_published(context: Context) -> bool:
    return sameness.is_as_published(context.target, context.store.database.connection, context.store.scratch)


def _publish(context: Context, plan: Plan, built: Build) -> None:
    manifest = context.dbt().manifest()
    marts = manifest.marts(context.target.schema("marts"))
    with context.out.step("Publishing"):
        context.target.publisher.publish(marts, built, plan.patch(manifest))
    context.note_build(built, is_published=True)
    context.out.say(f"Published {counted(len(marts), 'mart')}. {counted(built.tests_passed, 'test')} passed.")
