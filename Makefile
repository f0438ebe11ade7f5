PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: quickstart quickstart-full test bench docs

quickstart: .venv/core
	$(BIN)/framelex quickstart

quickstart-full: .venv/full
	$(BIN)/framelex quickstart --full

test: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(TESTS)

bench: .venv/dev .venv/peers
	$(BIN)/python -m tests.benchmarks $(BENCH)

docs: .venv/core
	$(BIN)/python docs/generate_reference.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q resource_db cli
	touch $@

.venv/dev .venv/full: .venv/%: .venv/core
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@

.venv/peers: | .venv/core
	$(BIN)/python -m tests.gensim_peer
	touch $@
