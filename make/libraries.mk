# The libraries for users, under $(BUILD)/lib. Unlike $(LIBRARY), which the programs and the unit
# tests link, they show only what include/spvslim.h declares.

VERSION := $(shell sed -n 's/^.define SPVSLIM_VERSION "\(.*\)".*/\1/p' include/spvslim.h)
# The interface only grows, so this changes only if that promise is broken.
SONAME := libspvslim.so.0
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

MACHINE := $(shell $(CC) -dumpmachine)
ELF ?= $(if $(strip $(foreach os,darwin mingw cygwin windows,$(findstring $(os),$(MACHINE)))),,yes)

STATIC_LIBRARY := $(BUILD)/lib/libspvslim.a
SHARED_LIBRARY := $(if $(ELF),$(BUILD)/lib/libspvslim.so.$(VERSION))

all: $(STATIC_LIBRARY) $(SHARED_LIBRARY)

$(STATIC_LIBRARY): $(if $(ELF),$(BUILD)/obj/spvslim.o,$(LIBRARY_OBJECTS))
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) rcs $@ $^

ifneq ($(ELF),)
$(LIBRARY_OBJECTS): ALL_CFLAGS += -fPIC -fvisibility=hidden
$(LIBRARY_OBJECTS): make/libraries.mk

# Unless told otherwise, gcc's link-time optimizer leaves bytecode, which objcopy cannot edit.
FINISH_LTO = $(if $(filter -flto%,$(CFLAGS)),$(call links_with,-flinker-output=nolto-rel))

# Once the library is one object, its hidden symbols can be local, and cannot clash with a user's.
$(BUILD)/obj/spvslim.o: $(LIBRARY_OBJECTS)
	$(CC) $(filter-out -fsanitize=% --coverage,$(CFLAGS)) $(FINISH_LTO) -r -nostdlib $^ -o $@
	$(OBJCOPY) --localize-hidden --remove-section=.group $@

$(SHARED_LIBRARY): $(BUILD)/obj/spvslim.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(filter-out -static,$(LDFLAGS)) -shared -Wl,-soname,$(SONAME) $< -lm -o $@
endif
