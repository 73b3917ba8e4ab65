PYTHON ?= python3
BIN := .venv/bin
WORKERS := 4
# Checks load the settings, which would otherwise create the user's own data folder.
SCRATCH := EARMARK_HOME=.venv/scratch
# Idle BLAS threads spin, and take the cores from other tests.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

.PHONY: run demo install test test-alone test-together lint bench reproduce lock
.NOTPARALLEL:

run: .venv/requirements.installed
	@$(BIN)/earmark serve $(ARGS)

demo: .venv/requirements.installed
	@$(BIN)/earmark demo $(ARGS)

install: .venv/requirements-dev.installed

test: test-alone test-together

test-alone: install
	$(BIN)/pytest -m "alone $(ONLY)" $$(grep -rl --include='*.py' mark.alone tests)

test-together: install
	$(ONE_THREAD) $(BIN)/pytest -m "not alone $(ONLY)" --numprocesses $(WORKERS) --dist worksteal $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(SCRATCH) $(BIN)/python manage.py makemigrations --check --dry-run

bench: install
	$(BIN)/python -m benchmarks.interfaces $(ARGS)

reproduce: .venv/requirements.installed
	$(BIN)/python -m benchmarks.reproduce

# After a change to the dependencies in pyproject.toml. Needs uv.
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
lock:
	$(COMPILE) pyproject.toml -o requirements.lock
	$(COMPILE) pyproject.toml --extra dev -c requirements.lock -o requirements-dev.lock

.venv/%.installed: %.lock pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r $<
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	@touch $@

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Earmark needs Python 3.11 or later.")'
	$(PYTHON) -m venv .venv
