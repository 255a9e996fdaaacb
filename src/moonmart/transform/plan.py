"""Decides what a command builds and what it publishes. Nothing here reads or writes anything."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from moonmart import files
from moonmart.sql import Relation
from moonmart.targets.protocol import Build, Patch
from moonmart.transform.manifest import Manifest

Command = Literal["run", "build", "schedule"]
Publishing = Literal["yes", "if rows differ", "unchanged", "rolled back"]


@dataclass(frozen=True)
class Fingerprint:
    """What the models are built from.

    A build that succeeds stores it in the warehouse. A hook deletes it before dbt builds anything, whoever started
    dbt. So after an experiment, a failure or a kill there is none, and everything counts as outdated.
    """

    code: str | None = None
    """A digest of moonmart's own dbt project."""
    inputs: str | None = None
    """A digest of the loads, the settings and the variables."""
    own: Mapping[str, str] = field(default_factory=dict)
    """A digest of each of the user's projects."""
    next_load: int = field(default=0, compare=False)
    """The ledger's next number, by which the loads that came later are known."""
    loads: str | None = field(default=None, compare=False)
    """A digest of the loads whose rows count."""
    sources: Mapping[str, str] = field(default_factory=dict, compare=False)
    """A digest of each raw table, by its name. There are none if more than these and the code decides the rows."""
    graph: str | None = field(default=None, compare=False)
    """A digest of moonmart's nodes as dbt parsed them."""
    passed: Sequence[str] = field(default=(), compare=False)
    """The ids of the tests that found no row."""
    finished_at: str | None = field(default=None, compare=False)
    """The time of the build, by which it is known whether that is the published one."""

    @property
    def digest(self) -> str:
        return files.digest(self.code, self.inputs, self.own)


@dataclass(frozen=True)
class Growth:
    """Loads that were added since the last build, when nothing else has changed and each bears on one city alone."""

    scopes: Sequence[str]
    share_of_rows: float
    """Those cities' share of all loaded rows."""


@dataclass(frozen=True)
class Wanted:
    fingerprint: Fingerprint
    command: Command = "build"
    """`run` builds only if something is new. `schedule` always builds, and publishes only what is new."""
    selected: frozenset[str] = frozenset()
    """The ids of the nodes that `--select` matches."""
    full_refresh: bool = False
    is_erasing: bool = False
    """Nothing that was built or published before may be kept."""
    raw_schema: str = "raw"


@dataclass(frozen=True)
class Found:
    fingerprint: Fingerprint
    """That of the models as they are on the target."""
    is_shared: bool = False
    published: Build | None = None
    """None if nothing is published, or the published file is damaged."""
    last_published: Sequence[str] | None = None
    """The time and the digest of the last build that this workspace published."""
    growth: Growth | None = None
    has_kept_its_loads: bool = False
    """No load of the last build has been corrected or forgotten since."""
    tables: Collection[Relation] = ()
    """The tables and views that exist."""


@dataclass(frozen=True)
class Step:
    """One `dbt build`."""

    nodes: frozenset[str] | None = None
    """None for the whole project."""
    full_refresh: bool = False


@dataclass(frozen=True)
class Plan:
    steps: Sequence[Step]
    """The last one runs the tests. With none, dbt is not started."""
    publishing: Publishing = "yes"
    starts_afresh: bool = False
    """moonmart's incremental models are dropped first. A user's own never are."""
    scopes: Sequence[str] | None = None
    """The cities to build, if the rows of all others are current and tested."""
    patches: bool = False
    """Whatever this plan does not build is published already, and may stay."""
    skipped_tests: frozenset[str] = frozenset()
    """The tests that passed on the very rows and code that they would read now."""

    def nodes(self, manifest: Manifest) -> set[str]:
        return {id_ for step in self.steps for id_ in (manifest.nodes if step.nodes is None else step.nodes)}

    def patch(self, manifest: Manifest) -> Patch | None:
        if not self.patches:
            return None
        built = {manifest.nodes[id_]["alias"] for id_ in self.nodes(manifest)}
        return Patch(built, self.scopes, {name for _, name in manifest.refreshable()})


def make_plan(wanted: Wanted, found: Found, manifest: Callable[[], Manifest]) -> Plan:
    """The manifest is asked for only if there is something to build, since getting it takes a start of dbt."""
    if wanted.is_erasing:
        found = Found(Fingerprint(), found.is_shared)
    old, new, published = found.fingerprint, wanted.fingerprint, found.published
    # Another program may have written to the sources of a shared target, or to those of a user's own models.
    has_same_rows = not found.is_shared and (old.code, old.inputs) == (new.code, new.inputs)
    is_built = has_same_rows and not (old.own or new.own or wanted.full_refresh)
    is_published = published is not None and published.inputs == new.digest

    if wanted.command == "run" and is_built and is_published:
        return Plan((), "unchanged")

    publishing: Publishing = "yes"
    if wanted.command == "schedule" and published:
        ours = found.last_published
        if ours and published.finished_at < ours[0] and new.digest == ours[1]:
            publishing = "rolled back"
        elif is_published:
            publishing = "unchanged" if is_built else "if rows differ"

    starts_afresh = old.code != new.code
    if wanted.selected:
        graph = manifest()
        outdated = graph.unsure(has_own_code_changed=old.own != new.own) if has_same_rows else set(graph.nodes)
        return Plan(_steps_of_selection(wanted, outdated, graph), publishing, starts_afresh)
    if starts_afresh or wanted.full_refresh or not found.has_kept_its_loads:
        return Plan([Step(full_refresh=wanted.full_refresh)], publishing, starts_afresh)

    graph = manifest()
    if old.graph != graph.digest or graph.has_hooks_of_the_users() or graph.missing(found.tables):
        return Plan([Step()], publishing)
    # Replacing a city's rows costs about twice as much as writing them into a new table.
    growth = found.growth if graph.is_as_bundled() and not found.is_shared else None
    scopes = growth.scopes if growth and growth.share_of_rows <= 0.5 else None
    nodes = _outdated(wanted, old, graph)
    shows_last_build = published is not None and published.finished_at == old.finished_at
    if nodes is not None and not graph.selectors(nodes):
        if wanted.command == "run" and not nodes and is_published and shows_last_build:
            return Plan((), "unchanged")
        nodes = None  # A user who asks for a build with nothing new gets a whole one.
    patches = shows_last_build and (scopes, nodes) != (None, None)
    skipped = frozenset(old.passed if nodes else ()) - (nodes or set())
    return Plan([Step(nodes)], publishing, scopes=scopes, patches=patches, skipped_tests=skipped)


def _outdated(wanted: Wanted, old: Fingerprint, manifest: Manifest) -> frozenset[str] | None:
    """The nodes below a raw table that changed, and all that are the user's. None stands for the whole project.

    A user's model is always built, since it may read the clock, the environment or a table that nobody watches.
    """
    new = wanted.fingerprint
    # Dagster would show every check that did not run as skipped.
    if wanted.command == "schedule" or not (old.sources and new.sources):
        return None
    same = {(wanted.raw_schema, name) for name, digest in new.sources.items() if old.sources.get(name) == digest}
    nodes = manifest.descendants(manifest.sources_besides(same)) | manifest.unsure(has_own_code_changed=True)
    return frozenset(nodes & manifest.nodes.keys()) if manifest.is_selectable() else None


def _steps_of_selection(wanted: Wanted, outdated: set[str], manifest: Manifest) -> list[Step]:
    """A full refresh is for the selection alone, so that a user's other incremental models keep their rows."""
    selected = wanted.selected
    if not wanted.full_refresh:
        return [Step(selected | outdated)]
    after = manifest.descendants(selected)
    first = [Step(frozenset(outdated - after - selected)), Step(selected, full_refresh=True)]
    return [*(step for step in first if manifest.selectors(step.nodes or ())), Step(frozenset(outdated & after))]
