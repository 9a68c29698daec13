# `make test` installs what is missing, then runs every test. docs/testing.md has the details.

# The prefix of the reference tools. Where it does not exist, they come from the system.
REF ?= $(shell pwd -P)/.tools/ref

PYTEST_FLAGS ?= --numprocesses=auto
VKRUN := $(BUILD)/tests/vkrun
INTERPRET := $(BUILD)/tests/interpret
LIST_IDENTITIES := $(BUILD)/tests/list-identities
CONFINED := $(BUILD)/tests/confined
VULKAN_CFLAGS = -isystem "$(REF)/include"

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# A report must not pass for a refusal, whose exit status is 1.
SANITIZER_OPTIONS := ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1

.PHONY: test test-python test-sanitize test-threads setup-test setup-lint

test: test-unit test-python

test-python: all corpus $(VKRUN) $(INTERPRET) $(LIST_IDENTITIES) $(CONFINED) | setup-test
	SPVSLIM_BUILD="$(BUILD)" REF="$(REF)" pytest-3 -q $(PYTEST_FLAGS)

# Users' programs cannot link a library that is built this way. Tests that ask another tool's
# opinion would run our programs only on what other tests give them too.
NOT_SANITIZED := --ignore=tests/install --ignore=tests/proofs \
    -k 'not (spirv_val or spirv-as or spirv-dis or translators)'

test-sanitize:
	$(SANITIZER_OPTIONS) $(MAKE) test BUILD=$(BUILD)-sanitize CFLAGS="-O1 -g1 $(SANITIZERS)" \
	    PYTEST_FLAGS="$(PYTEST_FLAGS) $(NOT_SANITIZED)"

# A batch with every output, under ThreadSanitizer. Building at -O0 keeps it quick.
test-threads: corpus
	$(MAKE) $(BUILD)-threads/spvslim BUILD=$(BUILD)-threads CFLAGS="-O0 -g1 -fsanitize=thread"
	$(BUILD)-threads/spvslim -j4 --ship --reflect --embed --stats \
	    --debug-out $(BUILD)-threads/twins --out-dir $(BUILD)-threads/out $(BUILD)/corpus

setup-test setup-lint: setup-%:
	@tools/setup.sh $*

# Built without $(CFLAGS), because a sanitizer would report on the driver.
$(VKRUN): $(wildcard tests/gpu/runner/*) | setup-test
	@mkdir -p $(@D)
	$(CC) -std=c11 $(WARNINGS) $(CPPFLAGS) $(VULKAN_CFLAGS) $(filter %.c,$^) -o $@ \
	    -L"$(REF)/lib" -Wl,-rpath,"$(abspath $(REF))/lib" -lvulkan

$(INTERPRET): tests/gpu/interpreter/main.c tests/gpu/runner/world.c $(LIBRARY)
$(LIST_IDENTITIES): tests/proofs/list_identities.c $(LIBRARY)
$(CONFINED): tests/limits/confined.c $(CLI_OBJECTS) $(LIBRARY)
$(INTERPRET) $(LIST_IDENTITIES) $(CONFINED):
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@
