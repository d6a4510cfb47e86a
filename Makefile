PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

# Without cached bytecode every run of the compiler would first compile the compiler.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-gpu lint bless fuzz bench setup clean

run: $(READY)
	$(BIN)/oxidec build examples/vecadd/kernels.rs
	$(BIN)/python examples/vecadd/main.py

test: $(READY)
	$(BIN)/python -m pytest -q -n auto

test-gpu: $(READY)
	$(BIN)/python -m pytest -q -m gpu -rs

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites the .stderr snapshots in tests/ui. Read the diff before you commit it.
bless: $(READY)
	$(BIN)/python -m pytest -q tests/ui --bless

# Compares with rustc on generated programs, and feeds the parser mutated ones.
fuzz: $(READY)
	$(BIN)/python -m fuzz
	OXIDEC_FUZZ_SCALE=20 $(BIN)/python -m pytest -q tests/parser/test_fuzz.py

bench: $(READY)
	$(BIN)/python -m benchmarks

setup: $(READY)

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

clean:
	rm -rf .venv build dist *.egg-info
