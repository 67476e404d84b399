PYTHON ?= python3
BIN := .venv/bin
BROWSER_FOUND := $(or $(CHROMIUM),$(shell command -v chromium))

.PHONY: check coq ledger test lint site browser-test figure

check: .venv/base
	@$(BIN)/ole-check headlines
	@echo
	@$(BIN)/ole-check bounds --rewards 0.9,0.7,0.5,0.3,0.1 --baseline 2 --horizon 100000

coq: .venv/base
	@$(BIN)/ole-check coq --summary

ledger: .venv/base
	@$(BIN)/ole-check run --mutants

test: .venv/all
	$(BIN)/ole-check coq --summary --if-installed
	$(MAKE) -j 2 $(if $(BROWSER_FOUND),site) lint
	OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadgroup

lint: .venv/all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

site: .venv/all
	$(BIN)/sphinx-build -q -W -E -d build/doctrees docs build/site

browser-test: site
	$(BIN)/pytest -q -n 2 tests/site/in_browser.py

figure: .venv/all
	cd docs && ../$(BIN)/python -c "import _site; _site.figures.draw_for_readme()"

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	@touch $@

.venv/all: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[all]"
	@touch $@ .venv/base

# PyTorch first and at one version, so that pip can take a CPU build where it is offered one.
.venv/torch: .venv/all
	$(BIN)/python -m pip install -q torch==2.13.0
	$(BIN)/python -m pip install -q -e ".[embed,trl]"
	@touch $@
