# Checks of the Python SDK. Each target installs what it lacks into .venv.

TEMPLATE := ../../host/templates/python
SAMPLER := ../../tests/guests/samplers/python
TEST_PROGRAMS := ../../tests/python
PYTHON := .venv/bin/python
# The SDK's folder and the template are copied into authors' projects, so they get no caches.
export PYTHONPYCACHEPREFIX := $(CURDIR)/.venv/cache/bytecode

.PHONY: lint test test-component

lint: .venv/installed .venv/bindings
	$(PYTHON) -m ruff check --config pyproject.toml . $(TEMPLATE) $(SAMPLER)
	$(PYTHON) -m ruff format --config pyproject.toml --check . $(TEMPLATE) $(SAMPLER)
	$(PYTHON) -m ruff check --config pyproject.toml --target-version py311 $(TEST_PROGRAMS)
	$(PYTHON) -m ruff format --config pyproject.toml --check $(TEST_PROGRAMS)
	$(PYTHON) -m mypy sdk $(TEMPLATE)/service.py
	$(PYTHON) -m mypy sdk $(SAMPLER)/service.py

test: .venv/installed ## The SDK on the fake host, and the build script's choice of files
	$(PYTHON) -m pytest tests/native

test-component: .venv/installed ## Real builds, run by the binary that PADDOCK_BIN names
	$(PYTHON) -m pytest tests/component

.venv/installed: requirements.txt
	python3 -m venv --clear .venv
	$(PYTHON) -m pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

.venv/bindings: .venv/installed $(wildcard ../../wit/*.wit)
	rm -rf $@
	.venv/bin/componentize-py --quiet --wit-path ../../wit --world full bindings $@
