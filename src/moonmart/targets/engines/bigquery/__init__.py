"""BigQuery, through Google's client and dbt-bigquery. A schema is a dataset."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from moonmart.sql import Relation, Rows
from moonmart.targets.engine import Engine, EngineError, plain_rows
from moonmart.targets.engines.bigquery import publishing, signing_in
from moonmart.targets.engines.bigquery.provisioning import steps
from moonmart.targets.protocol import Address, Marts, Role, Step
from moonmart.targets.settings import TargetSettings
from moonmart.targets.switching import Switch

Principal = Annotated[str, Field(pattern=r"^(user|group|domain|serviceAccount|principal|principalSet):[!-~]+$")]
"""As IAM writes one, such as group:data@example.com."""

_PATIENCE = 30
"""Seconds to wait for the service's first answer."""


class BigQuerySettings(TargetSettings):
    project: str = Field(pattern=r"^[a-z][a-z0-9-]{4,28}[a-z0-9]$")
    location: str = Field(default="US", pattern=r"^[A-Za-z][A-Za-z0-9-]+$")
    api_endpoint: str | None = Field(default=None, pattern=r"^https?://[^{}@\s]+$")
    label: str | None = Field(default=None, pattern=r"^[a-z][a-z0-9_]{0,8}$")
    """A character shorter than elsewhere, because a service account's name has at most 30."""
    keyless: bool = False
    """Sign in with Application Default Credentials, and impersonate each role's account."""
    impersonators: dict[Role, tuple[Principal, ...]] = Field(default_factory=dict)
    """Whom `provision` allows to act as each role's account."""

    @model_validator(mode="after")
    def _impersonators_have_accounts(self) -> Self:
        if "admin" in self.impersonators or ("reviewer" in self.impersonators and not self.has_reviewer):
            raise ValueError("impersonators are for loader, transformer, reporter and, with has_reviewer, reviewer")
        return self


class BigQuery(Engine[BigQuerySettings]):
    name = "bigquery"
    settings_model = BigQuerySettings
    # A load job takes a Parquet decimal for a NUMERIC without parameters, and a timestamp without a zone for a
    # TIMESTAMP in UTC, which a DATETIME column would refuse.
    types = {"varchar": "string", "double": "float64"} | {
        f"decimal({digits}, {scale})": "numeric" if scale <= 9 and digits - scale <= 29 else "bignumeric"
        for digits in range(1, 39)
        for scale in range(digits + 1)
    }

    def account(self, role: Role) -> str:
        """The address of the service account that `provision` makes."""
        return f"{self.service_user(role)}@{self.settings.project}.iam.gserviceaccount.com"

    def connect(self, role: Role, schema: str | None) -> Any:
        """Google's own client, which also has the load and copy jobs that DB-API lacks."""
        from google.api_core.client_options import ClientOptions
        from google.cloud import bigquery

        settings = self.settings
        return bigquery.Client(
            settings.project,
            signing_in.credentials(self, role),
            location=settings.location,
            client_options=ClientOptions(api_endpoint=settings.api_endpoint),
        )

    def client_errors(self) -> tuple[type[Exception], ...]:
        from google.api_core.exceptions import GoogleAPIError
        from google.auth.exceptions import GoogleAuthError
        from requests import RequestException

        return (GoogleAPIError, GoogleAuthError, RequestException)

    def profile(self) -> dict[str, Any]:
        place = self.settings.model_dump(include={"location", "api_endpoint"}, exclude_none=True)
        return place | {"database": self.settings.project} | signing_in.profile(self)

    def dbt_environment(self) -> dict[str, str]:
        return signing_in.dbt_environment(self)

    def quote(self, name: str) -> str:
        return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"

    def schema(self, schema: str) -> str:
        return f"{self.quote(self.settings.project)}.{self.quote(schema)}"

    def service_user(self, role: Role) -> str:
        return super().service_user(role).replace("_", "-")

    def tables(self, role: Role, schema: str) -> set[str]:
        with self.explaining(role):
            from google.api_core.exceptions import NotFound

            try:
                return {table.table_id for table in self.client(role).list_tables(self.id(schema))}
            except NotFound:
                return set()

    def schemas(self, role: Role = "transformer") -> set[str]:
        with self.explaining(role):
            return {dataset.dataset_id for dataset in self.client(role).list_datasets()}

    def grant(self, schema: str, table: str, privilege: str, grantee: str, *, revoke: bool = False) -> None:
        act, preposition = ("revoke", "from") if revoke else ("grant", "to")
        self.execute(
            "transformer", f'{act} `{privilege}` on table {self.relation(schema, table)} {preposition} "{grantee}"'
        )

    def columns(self, role: Role, relation: str) -> tuple[str, ...]:
        with self.explaining(role):
            return tuple(column.name for column in self._query(role, f"select * from {relation} limit 0", None).schema)

    def describe(self, schema: str, marts: Marts) -> None:
        """One request each, since BigQuery allows a table few changes a second. It limits the texts' lengths too."""
        with self.explaining("transformer"):
            client = self.client("transformer")
            for name, mart in marts.items():
                table = client.get_table(self.id(schema, name))
                table.description = mart.description[:16_384]
                table.schema = [
                    column.to_api_repr() | {"description": mart.descriptions.get(column.name, "")[:1024]}
                    for column in table.schema
                ]
                client.update_table(table, ["description", "schema"])

    def checksum_query(self, schema: str, table: str) -> str:
        """The table's time of change would be free to read, but it lags behind rows that are streamed in."""
        hashed = "cast(farm_fingerprint(to_json_string(whole_row)) as numeric)"
        return f"select count(*), sum({hashed}) from {{}} as whole_row"

    def address(self, schema: str) -> Address:
        uri = f"bigquery://{self.settings.project}?location={self.settings.location}"
        credential = "the credentials" if self.settings.keyless else "the JSON key"
        return Address(uri, schema, by_hand=f"{credential} of {self.login('reporter')}")

    def execute(self, role: Role, statement: str, schema: str | None = None) -> Rows:
        with self.explaining(role):
            result = self._query(role, statement, schema)
            rows = plain_rows([tuple(row) for row in result])
            return Rows(tuple(column.name.lower() for column in result.schema), rows)

    def stream(self, role: Role, query: str) -> Iterator[tuple[Any, ...]]:
        with self.explaining(role):
            for page in self._query(role, query, None).pages:
                yield from plain_rows([tuple(row) for row in page])

    def append(self, role: Role, schema: str, table: str, columns: Mapping[str, str], parquet: Path) -> None:
        from google.cloud.bigquery import LoadJobConfig

        job = LoadJobConfig(
            source_format="PARQUET",
            create_disposition="CREATE_NEVER",
            write_disposition="WRITE_APPEND",
            decimal_target_types=["NUMERIC", "BIGNUMERIC"],
        )
        with self.explaining(role), parquet.open("rb") as rows:
            load, destination = self.client(role).load_table_from_file, self.id(schema, table)
            _finish(lambda: load(rows, destination, rewind=True, job_config=job))

    def copy_table(self, source: Relation, destination: Relation) -> None:
        """A copy job keeps partitioning, clustering and the source's policies."""
        from google.cloud.bigquery import CopyJobConfig

        job = CopyJobConfig(write_disposition="WRITE_TRUNCATE")
        with self.explaining("transformer"):
            copy = self.client("transformer").copy_table
            _finish(lambda: copy(self.id(*source), self.id(*destination), job_config=job))

    def prepare_refill(self, switch: Switch) -> Callable[[], object]:
        with self.explaining("transformer"):
            return self.explaining("transformer")(publishing.prepare(self, switch))

    def provisioning(self, schemas: Mapping[str, str]) -> Sequence[Step]:
        return steps(self, schemas)

    def client(self, role: Role) -> Any:
        from google.auth.exceptions import RefreshError
        from google.cloud.bigquery.retry import DEFAULT_RETRY

        if (role, None) not in self._connections:
            client, retry = self.connect(role, None), DEFAULT_RETRY.with_timeout(_PATIENCE)
            # A job is resent for ten minutes whatever we ask, so a plain request first shows that the service answers.
            try:
                list(client.list_datasets(max_results=1, retry=retry, timeout=_PATIENCE))
            except RefreshError as error:
                raise EngineError(f"{self.target}, as the {role}: {signing_in.explain(self, role, error)}") from None
            self._connections[role, None] = client
        return self._connections[role, None]

    def _query(self, role: Role, statement: str, schema: str | None) -> Any:
        from google.cloud.bigquery import QueryJobConfig

        job = QueryJobConfig(default_dataset=self.id(schema)) if schema else None
        return self.client(role).query(statement, job).result()

    def id(self, *path: str) -> str:
        return ".".join([self.settings.project, *path])


def _finish(start: Callable[[], Any]) -> None:
    """Run a load or copy job, and again if it failed on the limit of a few changes to a table in ten seconds.

    The client does that only for queries. A job that failed has changed nothing.
    """
    from google.api_core.retry import Retry

    def was_throttled(error: Exception) -> bool:
        return any(cause.get("reason") == "rateLimitExceeded" for cause in getattr(error, "errors", ()))

    Retry(was_throttled, initial=2, maximum=15, timeout=120)(lambda: start().result())()


ENGINE = BigQuery
