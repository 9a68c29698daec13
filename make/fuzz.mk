# `make fuzz` runs libFuzzer on each of FUZZ_TARGETS for FUZZ_SECONDS, and stops at a finding. What
# it learns stays in $(BUILD)-fuzz/fuzz/corpus for the next run. docs/testing.md has the details.

FUZZ_TARGETS ?= binary hex assembly flags validator pipeline unvalidated linker
FUZZ_SECONDS ?= 900
FUZZ_CC ?= clang
# The mutators know the operands' values, so tracing comparisons would only cost time.
FUZZ_CFLAGS = -O1 -gline-tables-only $(SANITIZERS) -fsanitize=fuzzer-no-link \
              -fno-sanitize-coverage=trace-cmp
# With this many edges, the entropic schedule takes half of the time for itself.
FUZZ_FLAGS ?= -max_len=8192 -timeout=10 -entropic=0 -print_final_stats=1

FUZZ_OBJECTS := $(call objects_of,$(wildcard tests/fuzz/*.c))
FUZZ_DRIVERS := $(BUILD)/obj/tests/fuzz/drivers
FUZZ := $(BUILD)-fuzz/fuzz

.PHONY: fuzz fuzzer

fuzzer:
	$(MAKE) BUILD=$(BUILD)-fuzz CC="$(FUZZ_CC)" CFLAGS="$(FUZZ_CFLAGS)" $(BUILD)-fuzz/tests/libfuzzer

fuzz: fuzzer all corpus
	SPVSLIM_BUILD="$(BUILD)" PYTHONPATH=tests python3 -m harness.fuzz_seeds $(FUZZ)/seeds
	set -e; for target in $(FUZZ_TARGETS); do \
	    mkdir -p $(FUZZ)/corpus/$$target; \
	    FUZZ_TARGET=$$target $(BUILD)-fuzz/tests/libfuzzer -max_total_time=$(FUZZ_SECONDS) \
	        $(FUZZ_FLAGS) -artifact_prefix=$(FUZZ)/$$target- \
	        $(FUZZ)/corpus/$$target $(FUZZ)/seeds/$$target; \
	done

$(BUILD)/tests/libfuzzer: LDFLAGS += -fsanitize=fuzzer
$(BUILD)/tests/libfuzzer $(BUILD)/tests/seeded: $(BUILD)/tests/%: $(FUZZ_DRIVERS)/%.o \
        $(FUZZ_OBJECTS) $(CLI_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

test-python: $(BUILD)/tests/seeded

-include $(FUZZ_OBJECTS:.o=.d) $(wildcard $(FUZZ_DRIVERS)/*.d)
