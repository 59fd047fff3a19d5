PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow lint docs

## Install, and run the example DAGs in dags/ with the web interface.
run: .venv/.installed
	AIRFLOW_HOME="$(CURDIR)/.home" \
	AIRFLOW__CORE__DAGS_FOLDER="$(CURDIR)/dags" \
	AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION=False \
	$(BIN)/airflow-lite standalone

test: .venv/.installed-dev
	$(BIN)/pytest --numprocesses 3 --dist loadfile

## The tests that need large servers or minutes. See docs/providers.md for what they need.
test-slow: .venv/.installed-dev
	$(BIN)/pytest -m slow

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

## Write the references that are generated from the code.
docs: .venv/.installed
	$(BIN)/python -m airflow_lite.cli.reference
	$(BIN)/python -m airflow_lite.compat.reference > docs/compatibility.md

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name it: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/.installed
