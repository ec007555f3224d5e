PYTHON ?= python3
BIN := .venv/bin
# Set PEER to any HDU 1401 solution (C++ source or a program) to compare `judge` with it.
PEER ?=
# Set OTHERS to folders that hold the baselines and levels named in docs/performance.md.
OTHERS ?=

# The tests start hundreds of processes, and each would otherwise compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow lint bench install

demo: .venv/core
	$(BIN)/hopgraph explore db/sample.db "4 4 4 5 5 4 6 5" "2 4 3 3 3 6 4 6"

test: .venv/dev
	$(BIN)/pytest -n auto --dist loadfile

# This also runs the property tests again, with more examples.
test-slow: .venv/dev
	$(BIN)/pytest -n auto --dist loadfile -m "slow or hypothesis" --hypothesis-profile thorough

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/bench
	$(BIN)/python benchmarks/run.py --write docs/performance.md $(if $(PEER),--peer "$(PEER)") \
		$(addprefix --others ,$(OTHERS))

install: .venv/dev

# Each stamp file records that one set of extras is installed.
EXTRAS_dev := [plot,web,cluster,parquet,dev]
PIP_FLAGS_dev := --no-compile # the tests import only a small part of these
EXTRAS_bench := [web,parquet,bench]
.venv/core .venv/dev .venv/bench: .venv/%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet $(PIP_FLAGS_$*) --constraint constraints.txt --editable ".$(EXTRAS_$*)"
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv
