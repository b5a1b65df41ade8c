"""An Airflow operator over chudf.query."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from chudf._sql.query import Result, Source, query_as

try:
    from airflow.sdk import BaseOperator
except ImportError:  # Airflow 2.
    from airflow.models import BaseOperator

__all__ = ["ExecuteQueryOperator"]


class ExecuteQueryOperator(BaseOperator):  # type: ignore[misc]
    """Runs `sql` on embedded ClickHouse, and returns {"rows": ..., "columns": ...} as its XCom."""

    template_fields = ("sql",)
    template_ext = (".sql",)
    template_fields_renderers = {"sql": "sql"}  # noqa: RUF012

    def __init__(self, *, sql: str, functions: Sequence[Source] = (), **options: Any) -> None:
        super().__init__(**options)
        self.sql = sql
        self.functions = functions

    def execute(self, context: Any) -> Result:
        return query_as("json", self.sql, self.functions)
