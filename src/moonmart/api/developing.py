"""The methods for work on the dbt projects."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moonmart import arguments, subjects
from moonmart.api.base import Base, shared_target
from moonmart.arguments import StrPath
from moonmart.errors import Refused
from moonmart.transform import extensions
from moonmart.transform.manifest import Manifest
from moonmart.workspace.folders import DEFAULT_TARGET
from moonmart.workspace.settings import section_text

if TYPE_CHECKING:
    from moonmart.team.diff import Difference


class Developing(Base):
    def docs(self) -> Path:
        """Write dbt's documentation site, and return its page."""
        from moonmart.transform.docs import write_site

        with self._context().writing() as context:
            is_built = context.target.publisher.build() is not None
            context.target.close()
            return write_site(context.dbt(), self.workspace.docs_site(self.subject.name), is_built=is_built)

    def write_project(self) -> Path:
        """Bring the workspace's copy of the dbt project up to date, and return its folder."""
        with self._context().locked() as context:
            context.sync()
        return context.project

    def manifest(self) -> Manifest:
        """What dbt makes of the subject's project and the user's own, as they are now."""
        with self._context().locked() as context:
            return context.dbt().manifest()

    def new_project(self, name: str) -> Path:
        """Make a dbt project of the user's own that builds on this subject's marts, and return its folder."""
        from moonmart.team.scaffold import scaffold

        if self.subject.name not in subjects.names():
            raise Refused(f"{self.subject.name} is a project of your own already. Add your models to it.")
        folder, settings = self.workspace.dbt_project(name), section_text(self.workspace, self.subject.name)
        with self._context().locked() as context:
            scaffold(folder, name, (self.subject.name, *self.subject.example), settings)
            context.sync()
        return folder

    def declare(
        self,
        *inputs: StrPath,
        project: str | None = None,
        mode: str | None = None,
        key: str | Sequence[str] | None = None,
        header_row: int | str | Sequence[int] | None = None,
        separator: str | None = None,
        children: str | Sequence[str] | None = None,
        **options: Any,
    ) -> list[Path]:
        """Declare files as sources of the user's project, write their models and tests, and return what changed.

        Tables that are declared already are brought up to date, with the user's edits kept.
        """
        from moonmart.declared.choices import Choices
        from moonmart.declared.writing import declare

        choices = Choices.checked(mode, key, header_row, separator, children)
        request, folder = arguments.request(self.workspace, self.subject, inputs, options), self._own_project(project)
        with self._context().locked() as context:
            taken = context.store.raw_tables.all_tables
            return declare(folder, self.subject.name, taken, request, choices, context.intake())

    def describe_model(
        self, model: str, *, project: str | None = None, key: str | Sequence[str] | None = None
    ) -> list[Path]:
        """Write or update a model's YAML, with the types that its contract needs, and return the file if it changed."""
        from moonmart.declared.choices import Choices
        from moonmart.team.contracts import describe_model

        folder, chosen = self._own_project(project), Choices.checked(key=key).key
        with self._context().writing() as context:
            store, dbt = context.store, context.dbt(context.targets[DEFAULT_TARGET])
            store.database.close()
            return describe_model(folder, model, chosen, dbt, store.database, store.raw_tables.tables, self._out)

    def codegen(self, project_name: str | None, tables: Sequence[str]) -> list[Path]:
        """Write source YAML and staging models for tables named `schema.table`, and return the new files."""
        from moonmart.team.codegen import generate

        folder = self._own_project(project_name)
        with self._context().writing() as context:
            return generate(folder, tables, context.target.columns)

    def diff(self) -> "list[Difference]":
        """Build and test in a place that is thrown away, and compare each mart with the published one."""
        from moonmart.steps.previewing import preview

        with self._context().writing(with_target=True) as context:
            return preview(context)

    def discard_review(self) -> list[str]:
        """Drop the schemas of a target that reviews another, and return their names."""
        with closing((context := self._context()).target):
            return shared_target(context).discard()

    def lint(self, *paths: StrPath, fix: bool = False) -> list[str]:
        """What sqlfluff and the dbt conventions find wrong in these files and folders, or else in all of the user's."""
        from moonmart.team.lint import problems

        with self._context().writing() as context:
            context.store.database.close()
            dbt = context.dbt(context.targets[DEFAULT_TARGET])
            return problems(dbt, context.store.scratch, context.project, list(map(Path, paths)), fix=fix)

    def _own_project(self, name: str | None) -> Path:
        """By default the root one."""
        subject = self.subject.name
        for folder in extensions.of(self.workspace.dbt_project(subject)):
            if name in (None, folder.name):
                return folder
        raise Refused(
            f"{subject} has no project {name or 'of your own'}. Make it: moonmart new NAME --extends {subject}"
        )
