# Each target installs what it lacks, into this checkout or the Rust toolchain.

export PATH := $(PATH):$(CURDIR)/.tools/node/bin
# Many tests spend their time waiting for a timer or a child.
export RUST_TEST_THREADS ?= $(shell expr 2 \* `getconf _NPROCESSORS_ONLN`)
# Guests have their own workspace, and the tests look for them in its own target folder.
GUESTS := --manifest-path guests/Cargo.toml --target-dir guests/target --locked
TARGET := $(or $(CARGO_TARGET_DIR),target)

on-release = cargo build --release --locked && PADDOCK_BIN=$(abspath $(TARGET))/release/paddock \
	cargo bench --locked --package paddock-tests --bench $(1)
# Rust's is in the guests' workspace.
in-each-sdk = for sdk in c python typescript; do $(MAKE) -C guests/$$sdk $(1) || exit; done

.PHONY: demo test test-full guides conformance lint bench bench-wide soak crowd crash fuzz builtins guests host samplers wasm-target

demo: demo/node_modules ## An MCP client makes an allowed call, a bridged one and a denied one
	cargo build --locked
	node demo/agent.mjs $(TARGET)/debug/paddock

test: lint guests samplers tests/node/node_modules tests/python/.venv ## Lints and every quick test
	@scripts/registry-tools
	cargo test $(GUESTS)
	$(call in-each-sdk,test)
	cargo test --workspace --locked
	$(MAKE) -C tests/browser test

test-full: test guides conformance ## The same, and the slow checks
	PADDOCK_BIN=$(abspath $(TARGET))/debug/paddock $(MAKE) -C guests/python test-component
	scripts/check-install
	$(MAKE) soak crowd crash
	scripts/fuzz 10

guides: host wasm-target ## Run the commands and code in the guides, each in an empty folder
	@scripts/node
	@scripts/registry-tools
	@scripts/cargo-component
	cargo test --workspace --locked --test e2e -- --ignored authoring::guides

conformance: host ## The official MCP conformance suite, on the host and on the bridge
	PADDOCK_BIN=$(TARGET)/debug/paddock scripts/conformance

lint: wasm-target tests/node/node_modules
	scripts/builtins check
	cargo fmt --all --check
	cargo fmt --all --check --manifest-path guests/Cargo.toml
	cargo clippy --workspace --all-targets --all-features --locked -- -D warnings
	cargo clippy $(GUESTS) --all-targets -- -D warnings
	cargo clippy $(GUESTS) --target wasm32-wasip2 -- -D warnings
	tests/node/node_modules/.bin/eslint --config tests/node/eslint.config.mjs demo tests/node tests/conformance tests/peers
	$(call in-each-sdk,lint)
	$(MAKE) -C tests/browser lint

# `ROWS="echo http"` runs only the rows whose names hold one of those words.
bench: guests ## The release build against its peers and its targets
	@scripts/node
	cargo build --release --locked
	scripts/peers $(TARGET)/release/paddock
	$(call on-release,peers) -- $(ROWS)

bench-wide: guests ## Each kind of work through each interface, at two sizes
	@scripts/node
	cargo build --release --locked --example stopwatch
	cargo build --release --locked
	scripts/samplers $(TARGET)/release/paddock
	$(call on-release,wide) -- $(ROWS)
	$(if $(ROWS),,$(call on-release,memory))

soak: guests tests/node/node_modules ## 100,000 mixed calls, with traps, timeouts and killed upstreams
	$(call on-release,soak)

crowd: guests ## 200 HTTP clients through 50 reloads, and then overload
	$(call on-release,crowd)

crash: guests ## 200 rounds of kill -9 under concurrent writes and timers
	$(call on-release,crash)

fuzz: ## Three minutes on each of the host's own parsers
	scripts/fuzz 180

builtins: wasm-target ## Rebuild the components in host/builtins, after a change to their sources
	scripts/builtins build

guests: wasm-target
	cargo build $(GUESTS) --release --target wasm32-wasip2

# As the tests build it, so that it is built once.
host:
	cargo test --workspace --locked --no-run

samplers: host wasm-target
	@scripts/node
	scripts/samplers $(TARGET)/debug/paddock

wasm-target:
	@scripts/wasm-target

%/node_modules: %/package-lock.json
	@scripts/node
	cd $* && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

%/.venv: %/requirements.txt
	python3 -m venv --clear $@
	$@/bin/pip install --quiet --disable-pip-version-check --requirement $< || { rm -rf $@; exit 1; }
	@touch $@
