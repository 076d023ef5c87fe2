PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder
WEB_SOURCES := $(shell find web/src -type f) web/build.mjs
# Modules are compiled when they are first imported, which spares pip most of PyTorch.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick long lint generate models bundle browser firefox llama llama-server mariadb wordpress

demo: .venv/.product bundle
	$(BIN)/tabside demo $(if $(PORT),--port $(PORT))

# Node's packages come first, or pip's build of the bundle would have them installed twice.
test: web/node_modules/.installed .venv/.reference bundle
	$(MAKE) -j5 lint models firefox llama-server .venv/mariadb/bin/nginx
	npm --prefix web test
	$(PYTEST)
	$(MAKE) mariadb

quick: lint bundle
	npm --prefix web test
	$(PYTEST) -m "not slow and not llama and not mariadb and not wordpress"

long: .venv/.reference bundle browser
	$(PYTEST) -m long

# The store, search and fault tests again, on MariaDB, and those that need it or Galera.
mariadb: .venv/.dev .venv/mariadb/bin/nginx bundle
	TEST_DATABASE=mariadb $(PYTEST) -m "" tests/faults/test_cluster.py tests/faults/test_indexing.py \
		tests/store tests/index/test_indexing.py tests/index/test_versions.py tests/answers/test_cards.py \
		tests/admin/test_content.py tests/admin/test_gaps.py tests/admin/test_overview.py \
		tests/admin/test_settings.py

.venv/mariadb/bin/nginx: .ci/mariadb | $(BIN)/python
	.ci/mariadb .venv/mariadb

llama: bundle browser llama-server
	$(PYTEST) -m llama

wordpress: .venv/.dev
	@[ -d /usr/share/wordpress ] || apt-get install -y -qq --no-install-recommends wordpress php-cli php-mysql mariadb-server
	$(BIN)/pytest -m wordpress tests/content/sources

lint: .venv/.reference web/node_modules/.installed
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	npm --prefix web run lint

# Run this after changing an API model, or a word list that the browser shares.
generate: .venv/.dev web/node_modules/.installed
	$(BIN)/python web/generate.py

bundle: src/tabside/static/tabside.js

src/tabside/static/tabside.js: web/node_modules/.installed $(WEB_SOURCES)
	npm --prefix web run build

# Fetched beside the other installs, so that no test waits for a download.
models: .venv/.dev
	$(BIN)/tabside models e5-small-en judge-en minilm-multi judge-multi smollm2-135m smollm2-360m \
		answers-360m >/dev/null

# Chromium from the system's packages where this user may install them, else Playwright's build.
browser: .venv/.dev
	@command -v chromium >/dev/null || \
	if command -v apt-get >/dev/null && [ "$$(id -u)" = 0 ]; then \
		apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core; \
	else \
		$(BIN)/playwright install chromium; \
	fi

# The widget's main paths run in Firefox too. Playwright cannot drive a stock one, so Selenium does.
# Where they cannot be installed, those tests are skipped.
firefox: browser
	-@command -v firefox-esr >/dev/null || command -v firefox >/dev/null || \
		(apt-get update -qq && apt-get install -y -qq --no-install-recommends firefox-esr)
	-@command -v geckodriver >/dev/null || [ -x .venv/gecko/bin/geckodriver ] || \
		micromamba create -y -q -p $(CURDIR)/.venv/gecko -c conda-forge geckodriver

# The cloud tier is tested against llama.cpp's server.
llama-server: .venv/.dev
	@command -v llama-server >/dev/null || [ -x .venv/llama/bin/llama-server ] || \
	if command -v micromamba >/dev/null; then \
		micromamba create -y -q -p $(CURDIR)/.venv/llama -c conda-forge 'llama.cpp=*=cpu*'; \
	else \
		echo "Install llama.cpp or micromamba: the tests need llama-server." >&2; exit 1; \
	fi

web/node_modules/.installed: web/package-lock.json
	npm --prefix web ci
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --no-compile --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --no-compile --editable ".[dev]"
	touch $@

.venv/.reference: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --no-compile --editable ".[dev,reference]"
	touch .venv/.dev $@
