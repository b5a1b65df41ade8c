"""What the commands that change a server's functions share: options, checks and the reload."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from _chudf import UsageError, quote_identifier
from chudf._deploy import aggregates, definitions, layout, remote, tables
from chudf._deploy.definitions import Callee
from chudf._deploy.installation import Installation, check_names_are_free
from chudf._deploy.plan import Plan, Uses, named, sql_name, uses_of
from chudf._deploy.probe import LoadError
from chudf._deploy.tables import Use


def add_options(parser: argparse.ArgumentParser, can_force: bool = True) -> None:
    remote.add_option(parser, "the running server, to ask about its tables")
    parser.add_argument(
        "--dry-run", action="store_true", help="print what would happen, and write nothing"
    )
    if can_force:
        parser.add_argument(
            "--force",
            action="append",
            default=[],
            metavar="NAME",
            help="remove or change this function even where that is unsafe; may be repeated",
        )


def _warn(message: str) -> None:
    print(f"chudf: warning: {message}", file=sys.stderr)


class Deployment:
    def __init__(self, options: argparse.Namespace, scripts: Path, reloads: bool = True) -> None:
        """`options` are those of add_options. A server that cannot be used fails here."""
        self._options = options
        # user_scripts may be a link out of the data folder, or into it.
        homes = [Path(os.path.abspath(scripts)), scripts.resolve(), layout.DEFAULT_SCRIPTS]
        folders = [folder.parent / "metadata" for folder in homes]
        self._metadata = next(filter(os.path.isdir, folders), None)
        # What to say where `uses` is None.
        self.unchecked = f"tables were not checked, as there is no {folders[0]} and no --server"
        self.server = None if options.server is None else remote.Server(options.server)
        self._reloads = reloads
        if self.server and reloads:
            self.server.require("SYSTEM RELOAD FUNCTION", "to reload functions")

    @cached_property
    def _sql_functions(self) -> dict[str, str]:
        if self.server:
            return self.server.sql_functions()
        return tables.read_sql_functions(self._metadata) if self._metadata else {}

    @cached_property
    def uses(self) -> Uses | None:
        """The folder counts beside a server too, which does not tell of a detached database."""
        if not self._metadata and not self.server:
            return None
        stored = tables.read_tables(self._metadata) if self._metadata else {}
        told = self.server.tables() if self.server else {}
        return tables.uses_in({**stored, **told}, self._sql_functions)

    def _check_not_sql_function(self, callee: Callee) -> None:
        """ClickHouse would call that one, or an aggregate's CREATE FUNCTION would replace it."""
        name = sql_name(callee)
        sql = None if callee.script else self._sql_functions.get(name)
        if sql and (name == callee.name or callee not in definitions.calls_of_function(sql)):
            raise UsageError(
                f"the server has a SQL function {name}; run DROP FUNCTION {quote_identifier(name)} "
                "first, or choose another name with @udf(name=...)"
            )

    def held(self, installation: Installation) -> dict[Callee, list[Use]]:
        """The functions of any of its releases that a partition key calls.

        Such a key keeps the release that it first loaded, and nothing tells which that was.
        """
        uses, parts = self.uses or {}, [definitions.PARTITION_KEY]
        found = {callee: uses_of(callee, uses, parts) for callee in installation.kept_callees}
        return {callee: each for callee, each in found.items() if each}

    def approve_plan(self, plan: Plan, is_install: bool) -> bool:
        """Refuses what is not safe. False in a dry run."""
        if self._options.dry_run:
            print(*plan.lines(), sep="\n", flush=True)
        for callee in plan.added:
            self._check_not_sql_function(callee)
        uses = self.uses if plan.changed or plan.removed else {}
        if uses is None:
            _warn(self.unchecked)
        if refusal := plan.refusal(uses or {}, self._options.force, is_install):
            raise UsageError(refusal)
        for callee in plan.changed:
            if held := uses_of(callee, uses or {}, [definitions.PARTITION_KEY]):
                _warn(
                    f"{named(held)} goes on calling the old {sql_name(callee)} until that table is "
                    "altered or attached again"
                )
        return not self._options.dry_run

    def approve(self, installations: Sequence[Installation], is_install: bool = False) -> bool:
        check_names_are_free(installations)
        plan = Plan(
            {callee: served for each in installations for callee, served in each.before.items()},
            {callee: served for each in installations for callee, served in each.after.items()},
        )
        return self.approve_plan(plan, is_install)

    def finish(self, installations: Sequence[Installation]) -> None:
        """Has the server take up what is now on disk, or else prints what is left to drop."""
        releases = [each.live_release for each in installations if each.history]
        live = {name: release.name for release in releases for name in release.scalar_names}
        gone = [name for each in installations for name in each.names_before if name not in live]
        creations = [aggregates.creation(f) for each in releases for f in each.functions if f.group]
        statements = [*aggregates.removals(gone), *creations]
        if not self.server or not self._reloads:
            aggregates.print_to_run(aggregates.removals(gone))
            return
        sys.stdout.flush()
        try:
            _reload(self.server, live, gone)
            for statement in statements:
                self.server.run(statement)
        except remote.ServerError as error:
            aggregates.print_to_run(statements)
            raise LoadError(f"the files are changed, but {error}", 1) from None
        print(f"reloaded on {self.server.address}")


def _reload(server: remote.Server, live: dict[str, str], gone: list[str]) -> None:
    """`live` gives the release of each function."""
    failures = server.reload(list(live), gone)
    for name, loaded in server.loaded().items():
        if name in live and loaded.release not in (None, live[name]):
            failures.setdefault(name, f"it has release {loaded.release}, from another folder")
    if failures:
        reasons = "; ".join(f"{name} did not load: {why}" for name, why in failures.items())
        advice = "; is --config-dir the folder that it reads?" * ("not found" in reasons)
        raise remote.ServerError(reasons + advice)
