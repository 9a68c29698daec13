# The unit tests: one Check program made of everything in tests/unit.

UNIT := $(BUILD)/tests/unit
UNIT_SOURCES := $(call sources_in,tests/unit)
UNIT_OBJECTS := $(call objects_of,$(UNIT_SOURCES))
UNIT_SUITES := $(patsubst %_test.c,%,$(notdir $(filter %_test.c,$(UNIT_SOURCES))))
UNIT_CFLAGS = -Itests/unit -I$(BUILD)/tests $(shell pkg-config --cflags check)

.PHONY: test-unit FORCE

test-unit: $(UNIT)
	$(UNIT)

# Rewritten only when the set of suites changes.
$(BUILD)/tests/suites.inc: FORCE
	@mkdir -p $(@D)
	@printf '%s\n' $(patsubst %,'SUITE(%)',$(UNIT_SUITES)) > $@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/obj/tests/unit/main.o: $(BUILD)/tests/suites.inc
$(UNIT_OBJECTS): ALL_CFLAGS += $(UNIT_CFLAGS)
$(UNIT_OBJECTS): | setup-test

$(UNIT): $(UNIT_OBJECTS) $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell pkg-config --libs check) $(LDLIBS) -o $@

-include $(UNIT_OBJECTS:.o=.d)
