PYTHON ?= python3
ROUND ?= quickstart
BIN := .venv/bin
SNAKEFMT := PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt  # it looks for shfmt on the PATH
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
QWEN_PYTHON = "$$($(BIN)/readback env qwen-tts)"

.PHONY: round test lint format publish bench bench-qwen gpu-check long-check slurm-check

round: .venv/installed
	$(BIN)/readback run "$(ROUND)"

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder -m "not long"

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(SNAKEFMT) --check Snakefile workflow tests
	$(BIN)/snakemake --lint
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

format: .venv/installed-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(SNAKEFMT) Snakefile workflow tests

# The small tables and figures that the docs cite.
publish: round
	rm -rf "results/published/$(ROUND)" && mkdir -p "results/published/$(ROUND)"
	find "results/$(ROUND)" '(' -name '*.csv' -o -name '*.png' ')' -exec cp {} "results/published/$(ROUND)" ';'

bench: .venv/installed-dev
	$(BIN)/python benchmarks/bench.py $(CASES)

bench-qwen: results/qwen-full/config.json
	$(BIN)/python benchmarks/qwen_requests.py > results/qwen-requests.json
	$(QWEN_PYTHON) benchmarks/qwen.py results/qwen-full results/qwen-requests.json --every 12 --turns 2 $(if $(FASTER),--faster "$(FASTER)")

long-check: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 -m long
	$(BIN)/pytest -s tests/long_check.py

slurm-check: .venv/installed-dev
	$(BIN)/pytest -s tests/slurm_check.py

results/qwen-full/config.json: | .venv/installed
	$(QWEN_PYTHON) tests/random_checkpoints.py qwen-tts-full $(@D)

gpu-check: results/qwen-full/config.json .venv/installed-dev
	$(PIP) --editable '.[cuda]'
	$(BIN)/pytest tests/gpu_check.py
	$(BIN)/readback run tests/gpu-check.yaml
	$(BIN)/python benchmarks/blockflow.py --paper --device cuda

# torch goes first and alone, so that no other package picks its version.
.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Readback needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	@echo "Installing into .venv; this takes a few minutes the first time."
	$(PIP) torch
	$(PIP) --editable .
	$(PIP) --no-deps resemblyzer
	$(BIN)/python -m compileall -q labs/readback
	touch $@

.venv/installed-dev: .venv/installed
	$(PIP) --editable '.[dev]'
	$(PIP) --no-deps voxcpm
	touch $@
