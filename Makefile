PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check

run: .venv/installed-app
	$(BIN)/treecore $(ARGS)

test: .venv/installed-test
	$(BIN)/pytest $(ARGS)

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Treecore needs Python 3.11 or later. Try: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".$(if $(filter app,$*),,[$*])"
	@touch $@
