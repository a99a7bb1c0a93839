PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint pin

run: .venv/run.ready
	$(BIN)/planexec $(if $(PORT),--port $(PORT))

test: .venv/test.ready
	$(BIN)/pytest -n 3 --dist worksteal

lint: .venv/test.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv. Run it after changing the dependencies in pyproject.toml.
PIN := uv pip compile pyproject.toml --universal --python-version 3.11 --no-header --no-annotate -q
pin:
	$(PIN) --extra dev -o requirements-dev.txt
	$(PIN) -c requirements-dev.txt -o requirements.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("planexec needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/run.ready: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet -r requirements.txt -e .
	@touch $@

.venv/test.ready: requirements-dev.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet -r requirements-dev.txt -e .
	@touch $@ .venv/run.ready
