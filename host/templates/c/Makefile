# Tests the service natively, on a fake host. `paddock build` makes the component.

CFLAGS ?= -g -Wall -Wextra -Wno-unused-parameter
INCLUDES := -Isrc -Ipaddock-sdk -Ibuild/bindings

.PHONY: test
test: build/helpers.o
	$(CC) $(CFLAGS) $(INCLUDES) -o build/test $$(find src tests -name '*.c') $< $(LDLIBS)
	build/test

# The bindings' string and free functions, without the calls that only WebAssembly can make.
build/helpers.o: build/bindings/full.c
	sed '/Component Adapters/,$$d' $< | $(CC) $(INCLUDES) -w -x c -c -o $@ -

build/bindings/full.c: $(wildcard paddock-sdk/wit/*.wit)
	paddock build
