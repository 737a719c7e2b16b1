PYTHON ?= python3
BIN := .venv/bin
# pip compiles a wheel's modules but not a checkout's, and Python may be set not to save them.
COMPILE := $(BIN)/python -m compileall -q bot detectors scoring

.PHONY: run test lint docs

run: .venv/installed
	$(BIN)/hunkwise serve

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/hunkwise rules --format markdown > docs/rules.md
	$(BIN)/hunkwise config schema > docs/hunkwise.schema.json

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	  { echo "hunkwise needs Python 3.11 or later; name one with PYTHON=python3.12" >&2; exit 2; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	$(COMPILE)
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(COMPILE)
	@touch $@ .venv/installed
