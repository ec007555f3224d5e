PYTHON ?= python3
BIN := .venv/bin
# Set PEER to any HDU 1401 solution (C++ source or a program) to compare `judge` with it.
PEER ?=
# Set OTHERS to folders that hold the baselines and levels named in docs/performance.md.
OTHERS ?=

.PHONY: demo test test-slow lint bench install

demo: .venv/core
	$(BIN)/hopgraph explore db/sample.db "4 4 4 5 5 4 6 5" "2 4 3 3 3 6 4 6"

# Hundreds of processes start. Where Python may not write bytecode, each would compile the source.
test: .venv/dev
	$(BIN)/python -m compileall -q toolkit
	$(BIN)/pytest -n auto --dist loadfile

test-slow: .venv/dev
	$(BIN)/pytest -m slow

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
EXTRAS_bench := [web,parquet,bench]
.venv/core .venv/dev .venv/bench: .venv/%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".$(EXTRAS_$*)"
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv
