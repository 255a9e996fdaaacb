"""PostgreSQL, through psycopg2 and dbt-postgres."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Literal

from moonmart import files, sql
from moonmart.errors import Refused
from moonmart.sql import Relation
from moonmart.targets.engine import OWNERS, Engine, EngineError, Lock
from moonmart.targets.protocol import Address, Marts, MartTable, Role, Step
from moonmart.targets.settings import Name, TargetSettings
from moonmart.targets.switching import Switch

_GRANTS = """
    select distinct lower(privilege_type), case when grantee = 0 then 'public' else grantee::regrole::text end
    from pg_class, aclexplode(relacl) where oid = {oid} and grantee <> relowner order by 1, 2
    """
_COMMENTS = """
    select coalesce(attname, ''), description
    from pg_description left join pg_attribute on attrelid = objoid and attnum = objsubid
    where objoid = {oid} and classoid = 'pg_class'::regclass
    """
_ATTACHED = """
    select regexp_replace(pg_get_indexdef(indexrelid), 'INDEX .*? USING ', 'INDEX ON <table> USING ')
    from pg_index where indrelid = {oid}
    union all
    select 'alter table <table> enable row level security' from pg_class where oid = {oid} and relrowsecurity
    union all
    select 'alter table <table> force row level security' from pg_class where oid = {oid} and relforcerowsecurity
    union all
    select format(
        'drop policy if exists %1$I on <table>; create policy %1$I on <table> as %2$s for %3$s to %4$s%5$s%6$s',
        policyname, permissive, cmd, (select string_agg(quote_ident(role), ', ') from unnest(roles) as role),
        ' using (' || qual || ')', ' with check (' || with_check || ')'
    )
    from pg_policies
    where (schemaname, tablename) = (
        select nspname, relname from pg_class join pg_namespace on pg_namespace.oid = relnamespace
        where pg_class.oid = {oid}
    )
    """
_FORGET_STATISTICS = """
    do $purge$ begin
        if not exists (select from {table}) then
            insert into {table} default values; analyze {table}; delete from {table};
        end if;
    exception when integrity_constraint_violation then null;
    end $purge$
    """


class PostgresSettings(TargetSettings):
    host: Name
    port: int = 5432
    database: Name = "moonmart"
    sslmode: Literal["disable", "prefer", "require", "verify-ca", "verify-full"] = "prefer"


class Postgres(Engine[PostgresSettings]):
    name = "postgres"
    settings_model = PostgresSettings
    types = {"varchar": "text", "double": "double precision"}  # noqa: RUF012
    with_dependents = " cascade"

    def connect(self, role: Role, schema: str | None, database: str | None = None) -> Any:
        import psycopg2

        settings = self.settings
        options = ["TimeZone=UTC", *([f"search_path={schema}"] if schema else [])]
        if role == "reporter" and settings.user:  # One login has every right.
            options.append("default_transaction_read_only=on")
        connection = psycopg2.connect(
            host=settings.host,
            port=settings.port,
            dbname=database or settings.database,
            user=self.login(role),
            password=self.secret(role, "password"),
            sslmode=settings.sslmode,
            connect_timeout=20,
            client_encoding="UTF8",
            options=" ".join(f"-c {option}" for option in options),
        )
        connection.autocommit = True
        return connection

    def client_errors(self) -> tuple[type[Exception], ...]:
        import psycopg2

        return (psycopg2.Error,)

    def profile(self) -> dict[str, Any]:
        return self.settings.model_dump(include={"host", "port", "database", "sslmode"}) | {
            "user": self.login("transformer"),
            "password": "{{ env_var('DBT_ENV_SECRET_MOONMART_PASSWORD') }}",
        }

    def dbt_environment(self) -> dict[str, str]:
        # Compiling a plan to machine code costs seconds for each of the wide aggregates, and gains nothing.
        options = f"{os.environ.get('PGOPTIONS', '')} -c jit=off"
        return {
            "DBT_ENV_SECRET_MOONMART_PASSWORD": self.secret("transformer", "password"),
            "PGTZ": "UTC",
            "PGOPTIONS": options,
        }

    @contextmanager
    def transaction(self, role: Role) -> Iterator[None]:
        self.execute(role, "begin")
        try:
            yield
        except BaseException:
            self.close()
            raise
        self.execute(role, "commit")

    def append(self, role: Role, schema: str, table: str, columns: Mapping[str, str], parquet: Path) -> None:
        # PostgreSQL's text cannot hold a NUL.
        cells = [
            f"replace({sql.identifier(n)}, chr(0), '')" if t == "varchar" else sql.identifier(n)
            for n, t in columns.items()
        ]
        text = parquet.with_suffix(".csv")
        with sql.connect() as connection:
            query = f"select {', '.join(cells)} from {sql.parquet(parquet)}"
            connection.execute(f"copy ({query}) to {sql.literal(text)} (header false, force_quote *)")
        names = ", ".join(map(self.quote, columns))
        with self.cursor(role) as cursor, text.open("rb") as rows:
            cursor.copy_expert(f"copy {self.relation(schema, table)} ({names}) from stdin (format csv)", rows, 1 << 20)
            cursor.execute(f"analyze {self.relation(schema, table)}")
        text.unlink()

    def copy_table(self, source: Relation, destination: Relation) -> None:
        old, new = self.relation(*destination), self.relation(*source)
        self.execute("transformer", f"create table {old} (like {new} including all)")
        self._fill(source, destination)
        self._attach(destination, self._attached(source))

    def prepare_refill(self, switch: Switch) -> Callable[[], object]:
        """A refusal may come later here, since the transaction undoes all that went before it."""
        return partial(self._refill, switch)

    def _refill(self, switch: Switch) -> None:
        """Rows are replaced within the table, so that readers never wait and their views on it stay."""
        source, destination = switch.source, switch.destination
        old, new = self.relation(*destination), self.relation(*source)
        ours, theirs = self._attached(destination), self._attached(source)
        # A hook may change its policy. A saved copy must not bring back one that has been tightened since.
        wanted = theirs | ours if switch.is_rollback else ours | theirs
        if self._columns(old) != self._columns(new):
            grants = self._about(_GRANTS, *destination)
            self.execute("transformer", f"drop table {old}; create table {old} (like {new} including all)")
            for privilege, grantee in grants:
                self.execute("transformer", f"grant {privilege} on {old} to {grantee}")
            wanted = {key: text for key, text in wanted.items() if key in theirs or not text.startswith("CREATE")}
        self._fill(source, destination)
        try:
            self._attach(destination, wanted)
        except EngineError as error:
            raise Refused(
                f"The new {'.'.join(destination)} cannot keep its policies and indexes: {error}\n"
                "Change or drop the one that no longer fits. The published marts are unchanged."
            ) from None

    def _fill(self, source: Relation, destination: Relation) -> None:
        old, new = self.relation(*destination), self.relation(*source)
        self.execute("transformer", f"delete from {old}; insert into {old} select * from {new}; analyze {old}")

    def _attached(self, table: Relation) -> dict[str, str]:
        """The statements that make a table's indexes and row policies, by a key that holds a policy's name."""
        return {text.partition("; create policy")[0]: text for (text,) in self._about(_ATTACHED, *table)}

    def _attach(self, table: Relation, wanted: Mapping[str, str]) -> None:
        """None is dropped, since it may be an administrator's."""
        for statement in sorted({*wanted.values()} - {*self._attached(table).values()}):
            self.execute("transformer", statement.replace("<table>", self.relation(*table)))

    def as_built(self, schema: str, table: str, declared: MartTable) -> MartTable:
        grants: dict[str, list[str]] = {}
        for privilege, grantee in self._about(_GRANTS, schema, table):
            if grantee != self.service_user("reviewer"):  # It has its rights from `provision`.
                grants.setdefault(privilege, []).append(grantee)
        comments = dict(self._about(_COMMENTS, schema, table))
        return MartTable(
            comments.pop("", declared.description), declared.types, {**declared.descriptions, **comments}, grants
        )

    def grant(self, schema: str, table: str, privilege: str, grantee: str, *, revoke: bool = False) -> None:
        """A role may have been dropped since the build. One that is not needs the schema too."""
        known = f"select 1 from pg_roles where quote_ident(rolname) = {sql.literal(grantee)}"
        if grantee == "public" or self.execute("transformer", known).rows:
            super().grant(schema, table, privilege, grantee, revoke=revoke)
            if not revoke:
                self.execute("transformer", f"grant usage on schema {self.schema(schema)} to {grantee}")

    def _about(self, query: str, schema: str, table: str) -> list[tuple[Any, ...]]:
        relation = f"to_regclass({sql.literal(self.relation(schema, table))})"
        return self.execute("transformer", query.format(oid=relation)).rows

    def describe(self, schema: str, marts: Marts) -> None:
        for name, mart in marts.items():
            if statements := sql.comments(self.relation(schema, name), mart.description, mart.descriptions):
                self.execute("transformer", "; ".join(statements))

    def purge(self, role: Role, schema: str, age: int) -> None:
        """The planner's statistics hold sample values too, and `analyze` leaves those of an empty table alone."""
        owned = f"select tablename from pg_tables where schemaname = {sql.literal(schema)} and tableowner = user"
        for (name,) in self.execute(role, owned).rows:
            table = self.relation(schema, name)
            self.execute(role, _FORGET_STATISTICS.format(table=table))
            self.execute(role, f"vacuum (full, analyze) {table}")

    def checksum_query(self, schema: str, table: str) -> str:
        """Whatever writes a row gives it a new transaction id, so the rows' values need not be read."""
        return "select count(*), sum(hashtextextended(xmin::text || ctid::text, 0)) from {}"

    def own_lock(self, name: str) -> Lock:
        return _AdvisoryLock(Postgres(self.target, self.settings), int(files.digest(name)[:15], 16))

    def address(self, schema: str) -> Address:
        settings = self.settings
        place = f"{self.reporter_at(settings.host, settings.port)}/{settings.database}?sslmode={settings.sslmode}"
        return Address(f"postgresql+psycopg2://{place}", schema, password=partial(self.secret, "reporter", "password"))

    def _columns(self, relation: str) -> list[tuple[Any, ...]]:
        return self.execute(
            "transformer",
            "select attname, format_type(atttypid, atttypmod) from pg_attribute "
            f"where attrelid = to_regclass({sql.literal(relation)}) and attnum > 0 and not attisdropped "
            "order by attnum",
        ).rows

    def provisioning(self, schemas: Mapping[str, str]) -> Sequence[Step]:
        database = self.quote(self.settings.database)
        users = {role: self.quote(self.service_user(role)) for role in self.roles}
        steps = [
            Step(
                f"create database {database} encoding 'UTF8' template template0;  -- unless it exists",
                self._create_database,
            )
        ]
        steps.append(Step(f"-- The rest runs in {database}.", None))
        for role, user in users.items():
            create = f"do $$ begin create role {user} login; exception when duplicate_object then null; end $$"
            steps += [
                self.as_admin(create),
                Step(
                    f"-- The password of {user} is set from {self.variable(role, 'password')}.",
                    partial(self._set_password, role),
                ),
                self.as_admin(f"grant connect on database {database} to {user}"),
                # An administrator who is no superuser may act for a role only as its member.
                self.as_admin(f"grant {user} to current_user"),
            ]
        # `diff` and reviews make schemas of their own.
        makers = ", ".join(user for role, user in users.items() if role in ("transformer", "reviewer"))
        steps.append(self.as_admin(f"grant create, temporary on database {database} to {makers}"))
        for schema, layer in schemas.items():
            name, owner = self.schema(schema), users[OWNERS[layer]]
            statements = [f"create schema if not exists {name} authorization {owner}"]
            for reader in (users[role] for role in self.readers(layer)):
                statements += [
                    f"grant usage on schema {name} to {reader}",
                    f"grant select on all tables in schema {name} to {reader}",
                    f"alter default privileges for role {owner} in schema {name} grant select on tables to {reader}",
                ]
            steps += map(self.as_admin, statements)
        return steps

    def _create_database(self) -> None:
        for role in self.roles:
            self.secret(role, "password")  # A missing one stops provisioning before anything is made.
        name = self.settings.database
        with self.explaining("admin"):
            connection = self.connect("admin", None, database="postgres")
            try:
                cursor = connection.cursor()
                cursor.execute("select 1 from pg_database where datname = %s", [name])
                if not cursor.fetchall():
                    cursor.execute(f"create database {self.quote(name)} encoding 'UTF8' template template0")
                    cursor.execute(f"revoke all on database {self.quote(name)} from public")
            finally:
                connection.close()

    def _set_password(self, role: Role) -> None:
        """Hashed here, so that the password cannot reach the server's log."""
        from psycopg2.extensions import encrypt_password

        user = self.service_user(role)
        with self.cursor("admin") as cursor:
            hashed = encrypt_password(self.secret(role, "password"), user, cursor, "scram-sha-256")
            cursor.execute(f"alter role {self.quote(user)} password %s", [hashed])


class _AdvisoryLock:
    """It belongs to a session of its own, and the server frees it when that ends."""

    def __init__(self, engine: Postgres, key: int) -> None:
        self._engine, self._key = engine, key
        # A command that only loads, or only publishes, need not have the other role's password.
        self._role: Role = "loader" if os.environ.get(engine.variable("loader", "password")) else "transformer"

    def try_to_take(self) -> bool:
        # By default, the server needs two hours to notice that a machine has gone.
        probes = "set tcp_keepalives_idle = 60; set tcp_keepalives_interval = 10; set tcp_keepalives_count = 6"
        return bool(self._engine.execute(self._role, f"{probes}; select pg_try_advisory_lock({self._key})").rows[0][0])

    def is_held(self) -> bool:
        try:
            return bool(self._engine.execute(self._role, "select 1").rows)
        except EngineError:
            return False

    def release(self) -> None:
        self._engine.close()


ENGINE = Postgres
