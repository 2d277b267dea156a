# Each target installs what it lacks. README.md says what the tests need to be built first.

export PATH := $(PATH):$(abspath ../../.tools/node/bin)
# The linters run from the top of the repository, to reach both folders.
TOOLS := cd ../.. && tests/browser/node_modules/.bin
SOURCES := host/console tests/browser
PRETTIER := $(TOOLS)/prettier --log-level warn --print-width 100 $(SOURCES)

.PHONY: test lint format chromium

test: node_modules chromium
	node --test --test-reporter=spec --test-concurrency=2 *.test.mjs

lint: node_modules
	$(TOOLS)/eslint --config tests/browser/eslint.config.mjs --max-warnings 0 $(SOURCES)
	$(TOOLS)/tsc --project tests/browser/tsconfig.json
	$(PRETTIER) --check

format: node_modules
	$(PRETTIER) --write

chromium:
	@./install-chromium

node_modules: package-lock.json
	@../../scripts/node
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@
