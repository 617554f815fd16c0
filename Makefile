PYTHON ?= python3
BOUNDS_CHECKED = tests/kernels tests/analysis tests/counting tests/tables tests/tasks \
	tests/strings tests/test_storage.py tests/sklearn_door/test_parity.py

.PHONY: demo test lint

demo: .venv-demo/ready
	.venv-demo/bin/termbag matrix examples/sentences.txt --format table

test: .venv/ready
	.venv/bin/termbag compile & NUMBA_BOUNDSCHECK=1 .venv/bin/termbag compile; wait
	.venv/bin/pytest -q -n auto
	NUMBA_BOUNDSCHECK=1 .venv/bin/pytest -q -n auto $(BOUNDS_CHECKED)

lint: .venv/ready node_modules/ready
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports
	npm run --silent lint

node_modules/ready: package.json
	npm install --silent --no-audit --no-fund
	touch $@

.venv-demo/ready: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/pip install --quiet --editable .
	touch $@

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable ".[test,lint]"
	touch $@
