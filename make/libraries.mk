# The libraries for users, under $(BUILD)/lib. Unlike $(LIBRARY), which the programs and the unit
# tests link, they show only what include/spvslim.h declares.

VERSION := $(shell sed -n 's/^.define SPVSLIM_VERSION "\(.*\)".*/\1/p' include/spvslim.h)
# The interface only grows, so this changes only if that promise is broken.
SONAME := libspvslim.so.0
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

MACHINE := $(shell $(CC) -dumpmachine)
targets_any = $(if $(strip $(foreach os,$(1),$(findstring $(os),$(MACHINE)))),yes)
WINDOWS := $(call targets_any,mingw windows-gnu)
DARWIN := $(call targets_any,darwin)
ELF ?= $(if $(call targets_any,darwin mingw cygwin windows),,yes)

STATIC_LIBRARY := $(BUILD)/lib/libspvslim.a
SHARED_LIBRARY := $(if $(ELF),$(BUILD)/lib/libspvslim.so.$(VERSION))
DLL := $(if $(WINDOWS),$(BUILD)/lib/spvslim.dll)
IMPORT_LIBRARY := $(if $(WINDOWS),$(BUILD)/lib/libspvslim.dll.a)
WHOLE_LIBRARY := $(BUILD)/obj/spvslim.o

all: $(STATIC_LIBRARY) $(SHARED_LIBRARY) $(DLL)

$(STATIC_LIBRARY): $(if $(ELF)$(WINDOWS)$(DARWIN),$(WHOLE_LIBRARY),$(LIBRARY_OBJECTS))
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) rcs $@ $^

$(LIBRARY_OBJECTS): ALL_CFLAGS += $(if $(ELF)$(DARWIN),-fPIC -fvisibility=hidden)
$(LIBRARY_OBJECTS): make/libraries.mk

# Unless told otherwise, gcc's link-time optimizer leaves bytecode, which objcopy cannot edit.
FINISH_LTO = $(if $(filter -flto%,$(CFLAGS)),$(call links_with,-flinker-output=nolto-rel))

# Once the library is one object, its internal names can be local, and cannot clash with a user's.
# Apple's linker makes them so by itself.
$(WHOLE_LIBRARY): $(LIBRARY_OBJECTS)
	$(CC) $(filter-out -fsanitize=% --coverage,$(CFLAGS)) $(FINISH_LTO) -r -nostdlib $^ -o $@
	$(if $(ELF),$(OBJCOPY) --localize-hidden --remove-section=.group $@)
	$(if $(WINDOWS),$(OBJCOPY) --wildcard --keep-global-symbol='*spvslim_*' $@)

ifneq ($(SHARED_LIBRARY),)
$(SHARED_LIBRARY): $(WHOLE_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(filter-out -static,$(LDFLAGS)) -shared -Wl,-soname,$(SONAME) $< -lm -o $@
endif

# It exports the object's global names, which are now those of the interface alone.
ifneq ($(DLL),)
$(DLL): $(WHOLE_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -static-libgcc -Wl,--out-implib,$(IMPORT_LIBRARY) $< -o $@
endif
