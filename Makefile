PYTHON ?= python3
BIN := .venv/bin

.PHONY: serve test quick lint bench train-extra

serve: .venv/.app
	$(BIN)/trajlift serve $(ARGS)

test: .venv/.test .cache/node_modules
	$(BIN)/python -m pytest -n 2 --dist worksteal $(ARGS)

quick: .venv/.test
	$(BIN)/python -m pytest -n 2 -q tests/core tests/files tests/released tests/test_imports.py \
		$(addprefix tests/app/test_,state.py edits.py heat_figures.py loads.py lesson.py text.py heavy_work.py) $(ARGS)

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.test
	$(BIN)/python -m tests.bench $(ARGS)

# TORCH names the build to install, such as TORCH="torch==2.13.0".
train-extra: .venv/.app
	$(BIN)/python -m pip install --quiet -e ".[train]" $(TORCH)

$(BIN)/python:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Python 3.11 or later is needed: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e .
	touch $@

.venv/.test: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e ".[test]"
	touch $@ .venv/.app

# Two browser tests use these. Without npm they are skipped, and say why.
.cache/node_modules:
	-npm install --prefix .cache --no-save --no-package-lock --no-audit --no-fund axe-core@4 reveal.js@5
