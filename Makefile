PYTHON ?= python3
WORKERS ?= 2
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
ENV := .venv/.installed
ESLINT := .cache/eslint/node_modules

export DBT_SEND_ANONYMOUS_USAGE_STATS := false
export DO_NOT_TRACK := 1

.PHONY: demo test test-slow test-faults test-history test-packages test-engines test-services test-python314 bench site reference lint lock

# The demo needs no extra and no tool, so it has a smaller environment, at the same pins.
demo: .venv-demo/.installed
	$(subst .venv,.venv-demo,$(BIN))/moonmart demo

.venv-demo/.installed: pyproject.toml requirements/dev.txt
	$(PYTHON) -m venv .venv-demo
	$(subst .venv,.venv-demo,$(BIN))/python -m pip install --quiet --constraint requirements/dev.txt --editable .
	$(subst .venv,.venv-demo,$(BIN))/python -c "open('$@', 'w')"

test: $(ENV)
	$(BIN)/python -m pytest -n $(WORKERS) --dist loadfile -m "not slow"

test-slow: $(ENV)
	$(BIN)/python -m pytest -n $(WORKERS) --dist loadfile -m slow

test-faults: $(ENV)
	$(BIN)/python -m pytest -n $(WORKERS) --dist loadfile tests/faults

test-history: $(ENV)
	PYTHON=$(BIN)/python scripts/install_old_duckdb.sh
	$(BIN)/python -m pytest -n $(WORKERS) --dist loadfile tests/history

test-packages: $(ENV)
	PYTHON=$(BIN)/python scripts/install_dbt2.sh
	$(BIN)/python -m pytest -n $(WORKERS) --dist loadfile tests/packages

test-engines: $(ENV)
	scripts/install_engines.sh
	scripts/loopback_only.sh $(BIN)/python -m pytest -n $(WORKERS) --dist loadgroup tests/engines/live

test-services: $(ENV)
	$(BIN)/python -m pytest -n $(WORKERS) --dist loadgroup tests/services

test-python314:
	scripts/check_python314.sh

bench: $(ENV)
	scripts/install_engines.sh
	$(BIN)/python -m benchmarks.run

site: $(ENV)
	$(BIN)/mkdocs build

reference: $(ENV)
	$(BIN)/python scripts/write_reference.py

lint: $(ENV) $(ESLINT)/.bin/eslint site
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	NODE_PATH=$(ESLINT) $(ESLINT)/.bin/eslint --config scripts/eslint.config.cjs src/moonmart/report/frame
	rm -rf .cache/lint
	for name in airbnb lastfm tpch; do $(BIN)/moonmart lint $$name .cache/lint/dbt/$$name --workspace .cache/lint || exit; done

$(ESLINT)/.bin/eslint:
	npm install --silent --ignore-scripts --prefix .cache/eslint eslint@9.39.1 @eslint/js@9.39.1 globals@16.5.0

# Needs uv. Its own lock file would name a registry, so the pins are a requirements file.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml $(addprefix --extra=,s3 gis lint dagster postgres trino snowflake bigquery) requirements/dev.in --output-file requirements/dev.txt
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		requirements/superset.in --output-file src/moonmart/superset/requirements.txt

$(ENV): pyproject.toml requirements/dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-deps --requirement requirements/dev.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -c "open('$@', 'w')"
