# Every target sets up what it needs, in .venv.
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
PIP := $(BIN)/python -m pip install --quiet --no-cache-dir --disable-pip-version-check

.PHONY: demo test test-hosts test-viewer check docs bench

demo: .venv/installed
	@$(BIN)/python examples/demo.py

test: .venv/installed-dev
	$(BIN)/python -m pytest -q -n auto

test-hosts: .venv/installed-dev
	$(BIN)/python -m pytest -q -m installs
	bash tests/real_hosts/run $(BIN)/python

test-viewer: .venv/installed-dev
	@[ -n "$$CHROMIUM" ] || command -v chromium >/dev/null || { \
		sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$sudo apt-get update -qq && $$sudo apt-get install -qq -y --no-install-recommends chromium fonts-liberation; }
	$(BIN)/python -m pytest -q -m browser tests/viewer

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python benchmarks/guard.py
	bash benchmarks/run $(BIN)/python $(SIZES)

docs: .venv/installed
	$(BIN)/python docs/reference.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(PIP) --editable ".[dev]"
	@touch $@
