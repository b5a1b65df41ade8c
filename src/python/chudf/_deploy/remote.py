"""A running server, reached through its HTTP interface."""

from __future__ import annotations

import argparse
import json
import logging
import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from _chudf import UsageError, quote_identifier, quote_string
from chudf._deploy.tables import Tables

_FORM = "http://USER:PASSWORD@HOST:8123"


class ServerError(UsageError):
    pass


class Loaded(NamedTuple):
    """An executable function, as one node has it."""

    command: str
    is_loaded: bool
    error: str  # Why its last load failed.

    @property
    def release(self) -> str | None:
        found = re.match(r"\S+ \S+ @(\w+)", self.command)
        return found[1] if found else None


class Node(NamedTuple):
    address: str
    answers: bool
    functions: dict[str, Loaded]
    sql_functions: set[str]


def add_option(parser: argparse.ArgumentParser, purpose: str, required: bool = False) -> None:
    parser.add_argument(
        "--server",
        metavar="URL",
        required=required,
        help=f"{purpose}, as {_FORM}; the password may be in $CLICKHOUSE_PASSWORD",
    )


def _reason(error: Exception) -> str:
    text = " ".join(str(error).split())
    return re.sub(r"^.*?DB::Exception: | \((version|for url) .*", "", text)


def _connection(url: str) -> dict[str, Any]:
    """The client's arguments. No message repeats the URL, as it may hold a password."""
    try:
        parts = urlsplit(url.strip() if "://" in url else f"http://{url.strip()}")
        is_plain = "@" not in parts.path + parts.query and not parts.fragment and parts.port != 0
        if not is_plain or parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError
    except ValueError:
        raise UsageError(
            f"write --server as {_FORM}, or with https; "
            "in a password, write / as %2F, ? as %3F, # as %23 and @ as %40"
        ) from None
    options = dict(parse_qsl(parts.query))
    user, password = (options.pop(name, "") for name in ("user", "password"))
    # Given a DSN, older clients send the password "None" in place of an empty one.
    database = unquote(parts.path.strip("/"))
    return {
        **options,
        **({"database": database} if database else {}),
        "host": f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname,
        "port": parts.port or 0,
        "interface": parts.scheme,
        "username": unquote(parts.username or "") or user or "default",
        "password": unquote(parts.password or "")
        or password
        or os.environ.get("CLICKHOUSE_PASSWORD", ""),
    }


class Server:
    def __init__(self, url: str) -> None:
        connection = _connection(url)
        self.address = f"{connection['host']}:{connection['port'] or ''}".removesuffix(":")
        try:
            import clickhouse_connect
        except ImportError:
            raise UsageError(
                "--server needs clickhouse-connect; install chudf[server] with pip, "
                "or set CHUDF_VENV to a venv that has it"
            ) from None
        logging.getLogger("clickhouse_connect").setLevel(logging.CRITICAL)
        try:
            self._client = clickhouse_connect.get_client(**connection)
        except (
            Exception
        ) as error:  # What answers may be anything, and the client then fails anyhow.
            raise ServerError(f"cannot use the server {self.address}: {_reason(error)}") from None

    def run(self, sql: str) -> list[list[Any]]:
        """The rows, as JSON has them."""
        from clickhouse_connect.driver.exceptions import ClickHouseError

        try:
            answer = self._client.raw_query(
                sql, transport_settings={"X-ClickHouse-Format": "JSONCompactEachRow"}
            )
            return [json.loads(line.decode(errors="replace")) for line in answer.splitlines()]
        except (ClickHouseError, ValueError) as error:
            raise ServerError(f"the server {self.address} says: {_reason(error)}") from None

    def require(self, grant: str, purpose: str) -> None:
        try:
            [[is_granted]] = self.run(f"CHECK GRANT {grant} ON *.*")
        except ServerError as error:
            if "SYNTAX_ERROR" in str(error):  # Older servers cannot tell.
                return
            raise
        if not is_granted:
            raise ServerError(f"{purpose}, the user of --server needs the grant {grant} ON *.*")

    def _has(self, system_table: str) -> bool:
        return bool(self.run(f"EXISTS TABLE system.{system_table}")[0][0])

    def tables(self) -> Tables:
        # A table that the user may not see would pass for absent.
        for grant in ("SHOW COLUMNS", "SHOW DICTIONARIES"):
            self.require(grant, "to check tables")
        rows = self.run(
            "SELECT database, name, create_table_query FROM system.tables "
            "WHERE engine NOT LIKE 'System%' AND lower(database) != 'information_schema'"
        )
        tables = {(database, name): sql for database, name, sql in rows}
        if self._has("detached_tables"):
            for database, name in self.run("SELECT database, table FROM system.detached_tables"):
                table = f"{quote_identifier(database)}.{quote_identifier(name)}"
                [[tables[database, name]]] = self.run(f"SHOW CREATE TABLE {table}")
        return tables

    def sql_functions(self) -> dict[str, str]:
        rows = self.run("SELECT name, create_query FROM system.functions WHERE create_query != ''")
        return {row[0]: row[1] for row in rows}

    def nodes(self, cluster: str | None = None) -> list[Node]:
        """Those of the cluster, or else the server alone."""
        if not self._has("user_defined_functions"):
            raise ServerError(
                f"{self.address} does not tell what it has loaded; servers do from 26.2"
            )
        addresses = [self.address] if cluster is None else self._replicas(cluster)

        def ask(table: str, columns: str, condition: str = "1") -> list[list[Any]]:
            if cluster is None:
                return self.run(f"SELECT 1, {columns} FROM system.{table} WHERE {condition}")
            return self.run(
                f"SELECT _shard_num, {columns} "
                f"FROM clusterAllReplicas({quote_string(cluster)}, system.{table}) "
                f"WHERE {condition} SETTINGS skip_unavailable_shards = 1"
            )

        answering = {number for number, _ in ask("one", "dummy")}
        nodes = {n: Node(each, n in answering, {}, set()) for n, each in enumerate(addresses, 1)}
        columns = "name, command, load_status = 'Success', loading_error_message"
        for number, name, *fields in ask("user_defined_functions", columns):
            nodes[number].functions[name] = Loaded(*fields)
        for number, name in ask("functions", "name", "create_query != ''"):
            nodes[number].sql_functions.add(name)
        return list(nodes.values())

    def _replicas(self, cluster: str) -> list[str]:
        """In the order in which clusterAllReplicas numbers them."""
        rows = self.run(
            "SELECT cluster, host_name, port FROM system.clusters ORDER BY shard_num, replica_num"
        )
        found = [f"{host}:{port}" for name, host, port in rows if name == cluster]
        if not found:
            known = ", ".join(sorted({name for name, _, _ in rows})) or "none"
            raise UsageError(f"{self.address} has no cluster {cluster}; it has {known}")
        return list(dict.fromkeys(found))

    def loaded(self) -> dict[str, Loaded]:
        """Empty for a server that does not tell."""
        return self.nodes()[0].functions if self._has("user_defined_functions") else {}

    def reload(self, names: Sequence[str], gone: Sequence[str]) -> dict[str, str]:
        """Returns why each that failed did. Other functions keep their warm workers."""
        failures = {}
        for name in [*gone, *names]:
            try:
                self.run(f"SYSTEM RELOAD FUNCTION {quote_identifier(name)}")
            except ServerError as error:
                # The server drops a function that it no longer finds, and then says so.
                if name in names or "not found" not in str(error):
                    failures[name] = str(error)
        return failures
