# Checks the TypeScript SDK. Each target installs its pinned tools into node_modules.

ROOT := ../..
export PATH := $(PATH):$(abspath $(ROOT))/.tools/node/bin

.PHONY: lint test

lint: node_modules
	cd $(ROOT) && guests/typescript/node_modules/.bin/eslint --config guests/typescript/eslint.config.mjs \
		guests/typescript host/templates/typescript tests/guests/samplers/typescript
	node_modules/.bin/tsc --strict --project tsconfig.json

test: node_modules
	node --import tsx --test --test-reporter=spec tests/*.test.ts

node_modules: package-lock.json
	@$(ROOT)/scripts/node
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@
