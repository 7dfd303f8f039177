PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt
export DO_NOT_TRACK := 1

.PHONY: help demo test test-warehouses test-installs lint format build docs bench

help:  ## List the targets
	@sed -n 's/:.*  ## /\t/p' Makefile | expand -t 18

demo: .venv/.core  ## Run the court study on generated records
	$(BIN)/onomast demo

test: lint  ## Lint, then run pytest, which includes dbt build
	$(BIN)/pytest -n auto --dist loadfile --ignore tests/warehouses --ignore tests/installs

test-warehouses: .venv/.warehouses  ## Test on PostgreSQL and Spark; needs their server and Java
	$(BIN)/pytest -n 2 --dist loadgroup tests/warehouses

test-installs: .venv/.dev  ## Test a wheel, and an install from git
	$(BIN)/pytest tests/installs

# The models read their inputs' columns as they compile, so sqlfluff needs them built.
# One that only calls a macro is linted as compiled.
lint: .venv/.dev  ## Run ruff, mypy and sqlfluff
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	rm -rf target/compiled
	$(BIN)/dbt run --quiet
	$(BIN)/sqlfluff lint $$(grep -rlw --include='*.sql' select models tests/dbt)
	$(BIN)/sqlfluff lint --config scripts/compiled.sqlfluff target/compiled/onomast/models

format: .venv/.dev  ## Format the Python code
	$(BIN)/ruff check --fix
	$(BIN)/ruff format

build: .venv/.core  ## Build every table in onomast.duckdb, from generated records
	$(BIN)/dbt build

docs: build  ## Write dbt's catalogue of models and columns to target/
	$(BIN)/dbt docs generate --static

bench: .venv/.dev  ## Measure accuracy on the real records in ../shared/truth
	$(BIN)/python -m benchmarks.accuracy

.venv/.dev: EXTRAS := [dev]
.venv/.dev: COVERS := .venv/.core
.venv/.warehouses: EXTRAS := [dev,postgres,spark]
.venv/.warehouses: COVERS := .venv/.core .venv/.dev
.venv/.core .venv/.dev .venv/.warehouses: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) -e '.$(EXTRAS)'
	touch $(COVERS) $@
