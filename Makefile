PYTHON ?= python3
BIN := .venv/bin
PYTEST := python -m pytest -n 2 --dist worksteal

.PHONY: serve test test-long test-newest quick lint format bench train-extra

# The tests start Python hundreds of times, so its compiled files are always kept.
test test-long test-newest quick: export PYTHONDONTWRITEBYTECODE =

serve: .venv/.app
	$(BIN)/trajlift serve $(ARGS)

test: .venv/.test node_modules
	$(BIN)/$(PYTEST) -m "not long" $(ARGS)

test-long: .venv/.test node_modules
	$(BIN)/$(PYTEST) -m long $(ARGS)

test-newest: .venv-newest/.test
	.venv-newest/bin/$(PYTEST) -m newest tests/browser --ignore tests/browser/test_notebooks.py $(ARGS)

quick: .venv/.test
	$(BIN)/$(PYTEST) -q -m "not browser and not slow" $(ARGS)

lint: .venv/.test node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint

format: .venv/.test node_modules
	$(BIN)/ruff format .
	npm run --silent format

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

# The newest Python of conda-forge, with the newest packages that pip offers for it.
.venv-newest/.test: pyproject.toml
	micromamba create --yes --quiet --prefix $(CURDIR)/.venv-newest --channel conda-forge python pip
	.venv-newest/bin/python -m pip install --quiet -e ".[pictures]" psutil pytest pytest-xdist websocket-client
	.venv-newest/bin/python -m pip list | grep -iE "^(panel|bokeh) "
	touch $@

# Quarto, for the test of a talk inside a Quarto deck.
.venv-quarto:
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge quarto

# Only the checks use these. Without npm, the tests that need them are skipped, and say why.
node_modules: package.json
	-npm install --no-audit --no-fund && touch $@
