# Lints and tests the C helpers, template and sampler natively. It needs no `paddock` and no Zig.

BUILD := ../target/c
TEMPLATE := ../../host/templates/c
SAMPLER := ../../tests/guests/samplers/c

# The contract and the method table fix their functions' parameters, needed or not.
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wno-unused-parameter -Werror
INCLUDES := -Isdk -isystem $(BUILD)
SANITIZERS := -g -fsanitize=address,undefined -fno-sanitize-recover=all

run = $(CC) $(SANITIZERS) $(INCLUDES) -o $(BUILD)/test $(1) $(BUILD)/helpers.o && $(BUILD)/test

.PHONY: lint test

lint: $(BUILD)/full.c
	$(CC) $(WARNINGS) $(INCLUDES) -fsyntax-only tests/*.c $(TEMPLATE)/*/*.c $(SAMPLER)/*/*.c

test: $(BUILD)/helpers.o
	$(call run,tests/json_test.c)
	$(call run,tests/fake_host_test.c)
	$(call run,$(TEMPLATE)/*/*.c)
	$(call run,$(SAMPLER)/*/*.c)

# The bindings' string and free functions, without the calls that only WebAssembly can make.
$(BUILD)/helpers.o: $(BUILD)/full.c
	sed '/Component Adapters/,$$d' $< | $(CC) $(INCLUDES) -w -x c -c -o $@ -

$(BUILD)/full.c: $(wildcard sdk/wit/*.wit) ../Cargo.lock
	cargo run --quiet --locked --manifest-path ../Cargo.toml --target-dir ../target \
		--example c-bindings -- sdk/wit $(BUILD)
