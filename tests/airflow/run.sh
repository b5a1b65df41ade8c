#!/bin/sh
# Runs dags/greetings.py in Airflow, with a scratch home and database. See `make test-airflow`.
set -eu
AIRFLOW_HOME=$(mktemp -d)
trap 'rm -rf "$AIRFLOW_HOME"' EXIT
cp -r "$(dirname "$0")/dags" "$AIRFLOW_HOME/dags"
export AIRFLOW_HOME AIRFLOW__CORE__LOAD_EXAMPLES=False

airflow db migrate >"$AIRFLOW_HOME/log" 2>&1 || { cat "$AIRFLOW_HOME/log"; exit 1; }

if ! airflow dags test greetings 2024-02-29 >"$AIRFLOW_HOME/log" 2>&1 ||
    ! [ -e "$AIRFLOW_HOME/verified" ]; then
    cat "$AIRFLOW_HOME/log"
    exit 1
fi

if airflow dags test failing >"$AIRFLOW_HOME/log" 2>&1 ||
    ! grep -q "greet: row 1: ValueError: nobody to greet" "$AIRFLOW_HOME/log"; then
    cat "$AIRFLOW_HOME/log"
    exit 1
fi
echo "The operator's result reached the next task, and a failing function failed its DAG."
