# Each target installs what it lacks, into this checkout or the Rust toolchain.

export PATH := $(PATH):$(CURDIR)/.tools/node/bin
# Guests have their own workspace, and the tests look for them in its own target folder.
GUESTS := --manifest-path guests/Cargo.toml --target-dir guests/target --locked
TARGET := $(or $(CARGO_TARGET_DIR),target)

.PHONY: demo test test-full lint bench builtins guests wasm-target

demo: demo/node_modules ## An MCP client makes an allowed call, a bridged one and a denied one
	cargo build --locked
	node demo/agent.mjs $(TARGET)/debug/paddock

test: lint guests tests/node/node_modules ## Lints and every quick test
	cargo test $(GUESTS)
	cargo test --workspace --locked

test-full: test ## The same, and the slow checks
	scripts/check-install

lint: wasm-target tests/node/node_modules
	scripts/builtins check
	cargo fmt --all --check
	cargo fmt --all --check --manifest-path guests/Cargo.toml
	cargo clippy --workspace --all-targets --all-features --locked -- -D warnings
	cargo clippy $(GUESTS) --all-targets -- -D warnings
	cargo clippy $(GUESTS) --target wasm32-wasip2 -- -D warnings
	tests/node/node_modules/.bin/eslint --config tests/node/eslint.config.mjs demo tests/node

bench: guests ## Round trip and start-up time of the release build
	cargo build --release --locked
	PADDOCK_BIN=$(abspath $(TARGET))/release/paddock cargo bench --locked --package paddock-tests --bench stdio

builtins: wasm-target ## Rebuild the components in host/builtins, after a change to their sources
	scripts/builtins build

guests: wasm-target
	cargo build $(GUESTS) --release --target wasm32-wasip2

wasm-target:
	@scripts/wasm-target

%/node_modules: %/package-lock.json
	@scripts/node
	cd $* && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@
