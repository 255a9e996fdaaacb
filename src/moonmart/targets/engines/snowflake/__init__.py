"""Snowflake, through its Python connector and dbt-snowflake."""

import glob
import json
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_args
from urllib.parse import urlencode

from pydantic import AfterValidator, Field

from moonmart import files, sql
from moonmart.errors import Refused
from moonmart.sql import Relation
from moonmart.targets.engine import Engine, EngineError
from moonmart.targets.engines.snowflake import keys as key_files
from moonmart.targets.engines.snowflake import publishing
from moonmart.targets.engines.snowflake.provisioning import steps
from moonmart.targets.protocol import Address, Marts, Role, Step
from moonmart.targets.settings import Name, TargetSettings
from moonmart.targets.switching import Switch

Layer = Literal["staging", "intermediate", "marts"]

Unquoted = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,254}$"), AfterValidator(str.upper)]
"""A name that means the same without quotes, which is how dbt writes it."""

_PASSPHRASE = "DBT_ENV_SECRET_MOONMART_PASSPHRASE"
_NO_PROBE = "platform_detection_timeout_seconds"
"""At any value but 0, the connector calls the clouds' metadata addresses."""
_SESSION_VARIABLE = "MOONMART_SNOWFLAKE_SESSION"


class SnowflakeSettings(TargetSettings):
    account: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,254}$")
    database: Unquoted = "MOONMART"
    warehouse: Unquoted = "MOONMART"
    layer_warehouses: dict[Layer, Unquoted] = Field(default_factory=dict)
    shared_databases: tuple[Unquoted, ...] = ()
    """Databases imported from a share, which the transformer may read."""
    role: Unquoted | None = None
    """The role of `user`, if not its default."""
    key_folder: Path = Path("~/.moonmart/keys")
    timeout_seconds: int = Field(default=3600, ge=1, le=604_800)
    host: Name | None = None
    port: int = 443
    protocol: Literal["https", "http"] = "https"


class Snowflake(Engine[SnowflakeSettings]):
    name = "snowflake"
    settings_model = SnowflakeSettings
    types = {"timestamp": "timestamp_ntz"}  # noqa: RUF012
    dbt_set_up = f"{__name__}:set_session_defaults"

    def connect(self, role: Role, schema: str | None) -> Any:
        login, key = self._login(role), self.private_key(role)
        import snowflake.connector

        return snowflake.connector.connect(
            **login, **self._session(), private_key=key, schema=schema and schema.upper(), autocommit=True
        )

    def _login(self, role: Role) -> dict[str, Any]:
        settings = self.settings
        login = settings.model_dump(include={"account", "host", "port", "protocol"}) | {"user": self.login(role)}
        if role != "admin":
            acting = settings.role if settings.user else self.service_user(role).upper()
            login |= {"role": acting, "database": settings.database, "warehouse": settings.warehouse}
        return {name: value for name, value in login.items() if value} | {_NO_PROBE: 0.0}

    def _session(self) -> dict[str, Any]:
        return {
            "login_timeout": 30,
            "network_timeout": self.settings.timeout_seconds,
            "log_imported_packages_in_telemetry": False,
            "session_parameters": self.parameters() | {"CLIENT_TELEMETRY_ENABLED": False},
        }

    def parameters(self) -> dict[str, str | int]:
        """What the models rely on, and an account may have set otherwise."""
        return {
            "TIMEZONE": "UTC",
            "TIMESTAMP_TYPE_MAPPING": "TIMESTAMP_NTZ",
            "DATE_OUTPUT_FORMAT": "YYYY-MM-DD",  # Dates are hashed into keys as text.
            "STATEMENT_TIMEOUT_IN_SECONDS": self.settings.timeout_seconds,
        }

    def key_file(self, role: Role) -> Path:
        """The file that the environment names or, for a user that `provision` makes, the one that it writes."""
        settings = self.settings
        if role == "admin" or settings.user or os.environ.get(self.variable(role, "key_file")):
            return Path(self.secret(role, "key_file")).expanduser().absolute()
        return settings.key_folder.expanduser().absolute() / settings.account.lower() / f"{self.service_user(role)}.p8"

    def private_key(self, role: Role) -> Any:
        path = self.key_file(role)
        if not path.is_file():
            raise Refused(
                f"The target {self.target} has no private key at {path}. "
                f"Name the file in {self.variable(role, 'key_file')}"
                + ("." if role == "admin" or self.settings.user else ", or run moonmart provision --apply.")
            )
        return key_files.read(path, self.variable(role, "key_passphrase"))

    def client_errors(self) -> tuple[type[Exception], ...]:
        from snowflake.connector.errors import Error

        return (Error,)

    def profile(self) -> dict[str, Any]:
        return self._login("transformer") | {
            "private_key_path": "{{ env_var('DBT_MOONMART_KEY_FILE') }}",
            "private_key_passphrase": f"{{{{ env_var('{_PASSPHRASE}', '') }}}}",
        }

    def dbt_environment(self) -> dict[str, str]:
        self.private_key("transformer")  # dbt would explain a missing or locked key with a traceback.
        settings = self.settings
        return {
            "DBT_MOONMART_KEY_FILE": str(self.key_file("transformer")),
            _PASSPHRASE: os.environ.get(self.variable("transformer", "key_passphrase"), ""),
            _SESSION_VARIABLE: json.dumps(self._session()),
        } | {
            f"DBT_{layer.upper()}_WAREHOUSE": settings.layer_warehouses.get(layer, settings.warehouse)
            for layer in get_args(Layer)
        }

    def quote(self, name: str) -> str:
        return super().quote(name.upper())

    def schema(self, schema: str) -> str:
        return f"{self.quote(self.settings.database)}.{self.quote(schema)}"

    def append(self, role: Role, schema: str, table: str, columns: Mapping[str, str], parquet: Path) -> None:
        """The file goes through the table's own stage, which needs no right beyond owning the table."""
        stage = f"@{schema}.%{table}/{files.checksum(parquet)}/"
        self._put(role, parquet, stage)
        copied = self.execute(
            role,
            f"copy into {self.relation(schema, table)} from {stage} "
            # By default, timestamps would be misread and the text \N would become null.
            "file_format = (type = parquet use_logical_type = true binary_as_text = false null_if = ()) "
            "match_by_column_name = case_insensitive on_error = abort_statement "
            # The same bytes come again after their rows were deleted, and the load history would skip them.
            "force = true purge = true",
        )
        # Finding no file is no error to COPY.
        if (statuses := [row[copied.columns.index("status")] for row in copied.rows]) != ["LOADED"]:
            raise EngineError(f"{self.target} did not load {table}: {', '.join(statuses)}")

    def _put(self, role: Role, parquet: Path, stage: str) -> None:
        path = glob.escape(parquet.absolute().as_posix())  # The connector reads it as a pattern.
        put = f"put 'file://{{}}' {stage} auto_compress = false overwrite = true"
        with self.cursor(role) as cursor:
            if "'" in path or "\\" in path:
                # The connector misreads escapes in a path. A stream needs no path, but is encrypted in memory.
                with parquet.open("rb") as stream:
                    cursor.execute(put.format(parquet.name), file_stream=stream)
            else:
                cursor.execute(put.format(path))

    def copy_table(self, source: Relation, destination: Relation) -> None:
        """dbt's tables are transient, so their clones must be. The schema's future grants apply to a new one."""
        clone = f"create or replace transient table {self.relation(*destination)} clone {self.relation(*source)}"
        self.execute("transformer", clone)

    def prepare_refill(self, switch: Switch) -> Callable[[], object]:
        return publishing.prepare(self, switch)

    def plain_name(self, column: str) -> str:
        return column.lower()

    def describe(self, schema: str, marts: Marts) -> None:
        """All columns in one statement, since each is a round trip and a publication has hundreds of them."""
        for table, mart in marts.items():
            relation, columns = self.relation(schema, table), mart.descriptions.items()
            if mart.description:
                self.execute("transformer", f"comment on table {relation} is {_literal(mart.description)}")
            if comments := [f"{self.quote(name)} comment {_literal(text)}" for name, text in columns if text]:
                self.execute("transformer", f"alter table {relation} alter {', '.join(comments)}")

    def checksum_query(self, schema: str, table: str) -> str:
        return "select count(*), hash_agg(*) from {}"

    def address(self, schema: str) -> Address:
        settings, login = self.settings, self._login("reporter")
        options = urlencode({name: login[name] for name in ("warehouse", "role") if name in login})
        server = settings.model_dump(include={"host", "port", "protocol"}) if settings.host else {}
        return Address(
            f"snowflake://{self.reporter_at(settings.account)}/{settings.database}?{options}",
            schema,
            server | {_NO_PROBE: login[_NO_PROBE]},
            by_hand=f"the private key of {login['user']}",
        )

    def provisioning(self, schemas: Mapping[str, str]) -> Sequence[Step]:
        return steps(self, schemas)


def _literal(text: str) -> str:
    """A backslash starts an escape in Snowflake's strings."""
    return sql.literal(text.replace("\\", "\\\\"))


def set_session_defaults() -> None:
    """Give dbt's connections the time-outs, the time zone and the telemetry switch, which a profile has no keys for."""
    import snowflake.connector

    connect, session = snowflake.connector.connect, json.loads(os.environ[_SESSION_VARIABLE])

    def with_defaults(**given: Any) -> Any:
        parameters = session["session_parameters"] | given.get("session_parameters", {})
        return connect(**{**session, **given, "session_parameters": parameters})

    snowflake.connector.connect = with_defaults  # type: ignore[assignment]


ENGINE = Snowflake
