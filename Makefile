# The first Python on PATH that is new enough. Name another with `make PYTHON=...`.
PYTHON ?= $(shell for p in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
# pip does not do this for an editable install, and without it a launch takes half as long again.
COMPILE := $(BIN)/python -m compileall -q workbench
ifeq ($(shell uname),Linux)
SCREEN := QT_QPA_PLATFORM=xcb xvfb-run -a -s "-screen 0 1600x1000x24"
endif

.PHONY: run test lint bench app

run: .venv/run.stamp
	@sh packaging/system-packages.sh run
	@$(BIN)/workbench $(ARGS)

test: lint
	@sh packaging/system-packages.sh test
	$(SCREEN) $(BIN)/pytest -q $(ARGS)
	$(if $(ARGS),,sh packaging/try-installs.sh)

# Linux only: both viewers are timed on a virtual X screen.
bench: .venv/bench.stamp
	@sh packaging/system-packages.sh test
	@$(COMPILE)
	$(BIN)/python -m benchmarks.side_by_side
	$(SCREEN) $(BIN)/python -m benchmarks.scale

app: .venv/app.stamp
	@sh packaging/system-packages.sh run
	$(BIN)/pyinstaller --noconfirm --log-level WARN packaging/workbench.spec
	sh packaging/smoke.sh "$(CURDIR)/dist/workbench/workbench"

lint: .venv/test.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "The workbench needs Python 3.11 or newer."; exit 1; }
	@PYTHON=$(PYTHON) sh packaging/system-packages.sh venv
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	@$(COMPILE)
	@touch $@

.venv/%.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e ".[$*]"
	@$(COMPILE)
	@touch $@ .venv/run.stamp
