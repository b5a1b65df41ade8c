# Runs the operator in a real DAG. Airflow pins many packages, so it gets a venv of its own.
.PHONY: test-airflow
AIRFLOW_VENV := $(abspath $(DEPS))/airflow

$(AIRFLOW_VENV)/installed: scripts/requirements/airflow.txt scripts/requirements/demo.txt
	$(PYTHON) -m venv $(AIRFLOW_VENV)
	$(AIRFLOW_VENV)/bin/pip install --quiet -r $<
	touch $@

test-airflow: all $(AIRFLOW_VENV)/installed
	PATH="$(abspath $(BUILD)):$(AIRFLOW_VENV)/bin:$$PATH" PYTHONPATH=$(abspath src/python) \
		tests/airflow/run.sh
