"""Builds and tests in a place that is thrown away, and compares the result with what is published."""

from contextlib import closing
from dataclasses import replace

from moonmart.errors import BuildFailed, Refused
from moonmart.steps import loading, reporting
from moonmart.steps.context import Context
from moonmart.steps.survey import BuildInputs
from moonmart.team.diff import Difference, differences
from moonmart.transform import building, managed
from moonmart.transform.plan import make_plan


def preview(context: Context) -> list[Difference]:
    store, publisher = context.store, context.target.publisher
    if publisher.build() is None:
        raise Refused(
            f"Nothing is published for {context.subject.name} in {context.workspace.root}, so there is nothing to "
            f"compare with. Publish a build first, with {context.command('run')}."
        )
    loading.read_again(context, store, context.intake())
    folder = store.scratch / "preview"
    with (
        closing(store.database.copied_to(folder)) as copy,
        context.target.preview(loading.raw_data(context, copy)) as place,
    ):
        target = place.target
        (folder / "profiles.yml").write_bytes(managed.profiles(context.project.name, {target.name: target.profile()}))
        with closing(replace(context.dbt(), profiles=folder, artefacts=folder / "target")) as dbt:
            dbt.start()
            loading.prepare(context, copy)
            manifest = dbt.manifest()
            place.fill({node["schema"] for node in manifest.stored}, manifest.history())
            inputs = BuildInputs(context, target, copy)
            plan = make_plan(inputs.wanted(), inputs.found(), dbt.manifest)
            build = building.build_and_test(dbt, target, plan, inputs.fingerprint)
        if build.failures:
            raise BuildFailed("\n".join([*build.failures, "The build failed, so there is nothing to compare."]))
        reporting.tell_warnings(context.out, build, context.last_build())
        marts = manifest.marts(target.schema("marts"))
        keys = {n["alias"]: manifest.key_of(n) for n in manifest.stored if n["schema"] == target.schema("marts")}
        patch = plan.patch(manifest)
        same = marts.keys() - set(patch.built) if patch else set()
        with publisher.opened() as connection:
            return differences(connection, place.attach(connection, marts), {name: keys[name] for name in marts}, same)
