PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: install bench test test-slow test-live test-install lint speed profiles

install: $(VENV)/.bench

bench: $(VENV)/.bench
	$(BIN)/kikiwake bench $(ARGS)

test: $(VENV)/.dev
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal -m "not live and not slow" $(ARGS)

test-slow: $(VENV)/.dev
	$(BIN)/pytest -m slow $(ARGS)

test-live: $(VENV)/.dev
	$(BIN)/pytest -m live tests/live $(ARGS)

test-install:
	PYTHON=$(PYTHON) scripts/check_install.sh $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

speed: $(VENV)/.dev
	$(INSTALL) '.[peers]'
	set -e; for script in benchmarks/[a-z]*.py; do $(BIN)/python $$script; done

profiles: $(VENV)/.bench
	$(BIN)/python scripts/fit_parody.py
	$(BIN)/python scripts/fit_spelling.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.bench: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[bench]'
	touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[bench,dask,dspy,math,dev]'
	touch $@ $(VENV)/.bench
