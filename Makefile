PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := node_modules/.bin

.PHONY: demo room test lint pytest long bench boot

demo: .venv/installed
	$(BIN)/doorcard-sim demo $(ARGS)

# Only PostgreSQL's programs are used. The room has a scratch server of its own.
room: .venv/installed-room
	@ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || { \
		echo "Installing Debian's postgresql"; \
		root=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$root apt-get update && $$root env DEBIAN_FRONTEND=noninteractive \
			apt-get install -y --no-install-recommends postgresql; }
	$(BIN)/doorcard-sim room $(ARGS)

test: .venv/installed-dev node_modules/.installed
	$(MAKE) --no-print-directory --jobs=2 lint pytest

# Many tests wait for a browser or a device in real time, so there are more workers than cores.
pytest: .venv/installed-dev
	$(BIN)/pytest -n $$(($$(nproc) * 3 / 2)) --dist worksteal $(ARGS)

# The checks of which `make test` runs only a sample. They take some hours.
long: .venv/installed-dev
	$(MAKE) --no-print-directory pytest ARGS=--full
	$(BIN)/python -m tests.trust.slips
	for dealer in careful careless; do \
		$(BIN)/doorcard-sim soak --faults all --dealer $$dealer --hands 5000 && \
		$(BIN)/doorcard-sim soak --faults all --dealer $$dealer --tournaments 50 || exit; done
	$(BIN)/doorcard-sim soak --faults all --dealer careless --hands 10000 --seat-readers
	$(BIN)/doorcard-sim soak --faults all --dealer careless --hands 5000 --cards-only
	$(BIN)/python -m tests.trust.jackpots
	$(BIN)/python -m tests.trust.kills
	$(BIN)/python -m tests.trust.kills --power --seed 1
	$(BIN)/python -m tests.trust.pairs
	$(BIN)/python -m tests.trust.pairs --seat-readers
	$(BIN)/python -m tests.trust.room_pairs
	$(BIN)/python -m tests.trust.room_cuts
	$(BIN)/python -m tests.trust.room_mishaps

lint: .venv/installed-dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy config/deploy/kiosk.py
	$(BIN)/lint-imports
	$(NODE_BIN)/biome check --error-on-warnings
	$(BIN)/python -m tests.wire_types
	$(NODE_BIN)/tsc

bench: .venv/installed-dev
	$(BIN)/doorcard-sim bench $(ARGS)

# Outside CI: it needs root, debootstrap and QEMU. See docs/building.md.
boot: .venv/installed
	$(BIN)/python -m tests.boot $(ARGS)

# Debian ships Python without its venv module.
$(BIN)/pip:
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { \
		echo "Installing Debian's python3-venv"; \
		root=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$root apt-get update && $$root apt-get install -y python3-venv; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e .
	@touch $@

.venv/installed-room: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e '.[room]'
	@touch $@ .venv/installed

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e '.[dev]'
	@touch $@ .venv/installed .venv/installed-room

# Only the checks of the pages' scripts need Node. Debian's npm conflicts with any other Node, so
# it is installed only where there is none.
node_modules/.installed: package.json package-lock.json
	@command -v npm >/dev/null || { \
		echo "Installing Debian's npm"; \
		root=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$root apt-get update && $$root apt-get install -y --no-install-recommends ca-certificates npm; }
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@
