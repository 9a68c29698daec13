# `make` needs only a C11 compiler. Everything it writes goes under $(BUILD).

BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
            -Wformat=2 -Wno-missing-field-initializers
# Fusing a multiply with an add would make folded constants depend on the compiler.
ALL_CFLAGS = -std=c11 -ffp-contract=off $(WARNINGS) -Iinclude -Isrc $(CPPFLAGS) $(CFLAGS)
LDLIBS += -lm -pthread

# Loading shared libraries takes longer than stripping a shader, so the programs are linked
# statically where the toolchain can do that. `make STATIC=` turns this off.
links_with = $(shell echo 'int main(void) { return 0; }' | \
    $(CC) $(CFLAGS) $(LDFLAGS) $(1) -x c - $(LDLIBS) -o $@ 2>/dev/null && echo $(1))
STATIC ?= $(if $(findstring -fsanitize,$(CFLAGS)),,$(call links_with,-static-pie))

sources_in = $(sort $(wildcard $(1)/*.c $(1)/*/*.c $(1)/*/*/*.c $(1)/*/*/*/*.c))
objects_of = $(1:%.c=$(BUILD)/obj/%.o)

LIBRARY := $(BUILD)/libspvslim.a
LIBRARY_OBJECTS := $(call objects_of,$(call sources_in,src))

# Each file in cli/programs is one program; the rest of cli is shared between them.
PROGRAM_SOURCES := $(wildcard cli/programs/*.c)
PROGRAMS := $(PROGRAM_SOURCES:cli/programs/%.c=$(BUILD)/%$(EXE))
CLI_OBJECTS := $(call objects_of,$(filter-out $(PROGRAM_SOURCES),$(call sources_in,cli)))

.PHONY: all clean
.DELETE_ON_ERROR:

all: $(LIBRARY) $(PROGRAMS)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(LIBRARY): $(LIBRARY_OBJECTS)
	@rm -f $@
	$(AR) rcs $@ $^

$(PROGRAMS): $(BUILD)/%$(EXE): $(BUILD)/obj/cli/programs/%.o $(CLI_OBJECTS) $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) $(STATIC) $^ $(LDLIBS) -o $@

clean:
	rm -rf $(BUILD)

include make/libraries.mk
include $(filter-out make/libraries.mk,$(sort $(wildcard make/*.mk)))
-include $(patsubst %.o,%.d,$(LIBRARY_OBJECTS) $(call objects_of,$(call sources_in,cli)))
