PYTHON ?= python3
BIN := .venv/bin

.PHONY: run site test before-pytest check-python check-script pytest benchmark messages

run: .venv/installed
	$(BIN)/fracas serve

# Writes the page that needs no server to site/.
site: .venv/installed node_modules/installed
	$(BIN)/python tools/build_site.py

# Without npm, the script is not checked, and the tests of the static site are skipped.
test: before-pytest
	$(MAKE) pytest

before-pytest: check-python $(if $(shell command -v npm),site check-script)

check-python: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports --no-logo

check-script: node_modules/installed
	node_modules/.bin/biome check --error-on-warnings
	node_modules/.bin/tsc

pytest: .venv/installed
	$(BIN)/pytest -q -n auto --dist loadgroup

# Prints the tables of docs/performance.md, in about a quarter of an hour.
benchmark: site
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt icepool
	$(BIN)/python benchmarks/run.py

# Brings the French and Spanish catalogues in step with the source.
messages: .venv/installed
	$(BIN)/python tools/messages.py

# The pinned pip resolves these in under half the time of the one that comes with Python 3.11.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[dev]"
	touch $@

node_modules/installed: package.json
	npm install --silent --no-fund --no-audit
	touch $@
