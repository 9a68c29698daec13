# `make bench` compares spvslim with SPIRV-Tools. bench/README.md has the details.

MODULES ?= $(CORPUS)
BENCH ?= compare

.PHONY: bench

bench: all $(BUILD)/bench/measure $(BUILD)/bench/refbatch \
       $(if $(filter $(CORPUS),$(MODULES)),corpus) | setup-test
	PATH="$(REF)/bin:$$PATH" bench/bench.py --build $(BUILD) $(BENCH:%=--run %) \
	    $(if $(CHART),--chart "$(CHART)") $(BENCH_FLAGS) $(MODULES)

# Static, so that its own memory does not hide a small program's peak.
$(BUILD)/bench/measure: bench/measure.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(STATIC) $< -o $@

$(BUILD)/bench/refbatch: bench/refbatch.c | setup-test
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -isystem "$(REF)/include" -c $< -o $@.o
	$(CC) $@.o -o $@ -L"$(REF)/lib" -Wl,-rpath,"$(abspath $(REF))/lib" -Wl,--allow-shlib-undefined \
	    -Wl,--as-needed -lSPIRV-Tools-opt -lSPIRV-Tools -l:libstdc++.so.6 -lm
