PYTHON ?= python3
BIN := .venv/bin
WEB_SOURCES := $(shell find web/src -type f) web/build.mjs src/tabside/text/function_words.json

.PHONY: demo test quick lint bundle browser

demo: .venv/.product bundle
	$(BIN)/tabside demo $(if $(PORT),--port $(PORT))

test: lint bundle browser .venv/.reference
	npm --prefix web test
	$(BIN)/pytest

quick: lint bundle
	npm --prefix web test
	$(BIN)/pytest -m "not slow"

lint: .venv/.dev web/node_modules/.installed
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	npm --prefix web run lint

bundle: src/tabside/static/tabside.js

src/tabside/static/tabside.js: web/node_modules/.installed $(WEB_SOURCES)
	npm --prefix web run build

# Chromium from the system's packages where this user may install them, else Playwright's build.
browser: .venv/.dev
	@command -v chromium >/dev/null || \
	if command -v apt-get >/dev/null && [ "$$(id -u)" = 0 ]; then \
		apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core; \
	else \
		$(BIN)/playwright install chromium; \
	fi

web/node_modules/.installed: web/package-lock.json
	npm --prefix web ci
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev .venv/.reference: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
