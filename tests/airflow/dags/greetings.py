import os
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

from airflow.sdk import DAG, task

from chudf.airflow import ExecuteQueryOperator

FUNCTIONS = [Path(__file__).parent / "functions/greet.py"]


@task
def verify(result):
    moment = datetime(2024, 2, 29, tzinfo=timezone.utc)
    assert result["rows"] == [["Hello, world!", date(2024, 2, 29), moment, Decimal("1.5"), None]]
    assert result["columns"][0] == {"name": "greeting", "type": "String"}
    Path(os.environ["AIRFLOW_HOME"], "verified").touch()


with DAG("greetings"):
    greet = ExecuteQueryOperator(
        task_id="greet",
        sql="SELECT greet('world') AS greeting, toDate('{{ ds }}') AS day, "
        "toDateTime(day, 'UTC'), toDecimal32('1.5', 2), nan",
        functions=FUNCTIONS,
    )
    verify(greet.output)

with DAG("failing"):
    ExecuteQueryOperator(task_id="greet", sql="SELECT greet('')", functions=FUNCTIONS)
