# Installing, uninstalling and the source archive. After `make`, installing writes nothing under
# $(BUILD), so it may run as another user. docs/install.md has the details.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/spvslim
PKGCONFIGDIR ?= $(LIBDIR)/pkgconfig
CMAKEDIR ?= $(LIBDIR)/cmake/spvslim
COMPLETIONDIR ?= $(DATADIR)/bash-completion/completions
STRIP ?= $(shell $(CC) -print-prog-name=strip)

PROGRAM_NAMES := $(notdir $(PROGRAM_SOURCES:.c=))
MANUAL := LICENSE NOTICE $(wildcard docs/*.md docs/*.svg)
CMAKE_TEMPLATES := $(wildcard packaging/cmake/*.in)
# Each is LINK:PROGRAM.
SPIRV_TOOLS_LINKS := spirv-opt:spvslim spirv-val:spvslim-val spirv-dis:spvslim-dis \
                     spirv-as:spvslim-as spirv-link:spvslim-link

# Ends one command of a recipe that $(foreach) writes.
define newline


endef

# $(call staged,FOLDER,NAME...) gives the quoted paths.
staged = $(foreach name,$(2),"$(DESTDIR)$(1)/$(name)")
# $(call copy_to,FOLDER,MODE,FILE...)
copy_to = install -d "$(DESTDIR)$(1)" && install -m $(2) $(3) "$(DESTDIR)$(1)"
# $(call write_to,FOLDER,NAME,COMMAND)
write_to = install -d "$(DESTDIR)$(1)" && $(3) > $(call staged,$(1),$(2)) && \
    chmod 644 $(call staged,$(1),$(2))

TEMPLATE_VARIABLES := VERSION SONAME EXE PROGRAM_NAMES PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR CMAKEDIR
sed_text = $(subst |,\|,$(subst &,\&,$(subst \,\\,$(1))))
FILL_IN = sed $(foreach name,$(TEMPLATE_VARIABLES),-e "s|@$(name)@|$(call sed_text,$($(name)))|g")

# $(EMULATOR) runs the programs of a cross build.
man_page_of = $(EMULATOR) $(BUILD)/$(1)$(EXE) --help | awk -f packaging/help_to_man.awk \
    -v program=$(1) -v version=$(VERSION) -v programs="$(PROGRAM_NAMES)"

is_our_link = [ "$$(readlink "$$link")" = "$$program" ]
for_each_link = for pair in $(SPIRV_TOOLS_LINKS); do \
    link="$(DESTDIR)$(BINDIR)/$${pair%:*}$(EXE)" program="$${pair\#*:}$(EXE)"; $(1); done

.PHONY: install install-programs install-library install-docs install-strip \
        install-spirv-links uninstall dist

install: install-programs install-library install-docs

# The libraries keep the names that linking needs.
install-strip: install
	$(STRIP) $(call staged,$(BINDIR),$(notdir $(PROGRAMS) $(DLL)))
	$(STRIP) -S -x $(call staged,$(LIBDIR),$(notdir $(STATIC_LIBRARY) $(SHARED_LIBRARY)))

install-programs: $(PROGRAMS)
	$(call copy_to,$(BINDIR),755,$(PROGRAMS))
	$(call copy_to,$(DATADIR)/spvslim,644,docs/reflection.schema.json)
	$(foreach name,$(PROGRAM_NAMES), \
	    $(call write_to,$(COMPLETIONDIR),$(name),cat packaging/completion.bash)$(newline))

install-library: $(STATIC_LIBRARY) $(SHARED_LIBRARY) $(DLL)
	$(call copy_to,$(INCLUDEDIR),644,include/spvslim.h)
	$(call copy_to,$(LIBDIR),644,$(STATIC_LIBRARY) $(IMPORT_LIBRARY))
	$(if $(DLL),$(call copy_to,$(BINDIR),755,$(DLL)))
ifneq ($(SHARED_LIBRARY),)
	$(call copy_to,$(LIBDIR),755,$(SHARED_LIBRARY))
	ln -sf $(notdir $(SHARED_LIBRARY)) $(call staged,$(LIBDIR),$(SONAME))
	ln -sf $(SONAME) $(call staged,$(LIBDIR),libspvslim.so)
endif
	$(call write_to,$(PKGCONFIGDIR),spvslim.pc,$(FILL_IN) packaging/spvslim.pc.in)
	$(call copy_to,$(CMAKEDIR),644,packaging/cmake/spvslimShaders.cmake)
	$(foreach file,$(CMAKE_TEMPLATES), \
	    $(call write_to,$(CMAKEDIR),$(notdir $(file:.in=)),$(FILL_IN) $(file))$(newline))

install-docs: $(PROGRAMS)
	$(call copy_to,$(DOCDIR),644,$(MANUAL))
	$(foreach name,$(PROGRAM_NAMES), \
	    $(call write_to,$(MANDIR)/man1,$(name).1,$(call man_page_of,$(name)))$(newline))

install-spirv-links: install-programs
	@$(call for_each_link,if { [ -e "$$link" ] || [ -L "$$link" ]; } && ! $(is_our_link); then \
	    echo "error: $$link exists; remove it or choose another BINDIR" >&2; exit 1; fi)
	$(call for_each_link,ln -sf "$$program" "$$link" || exit)

uninstall:
	$(call for_each_link,if $(is_our_link); then rm "$$link" || exit; fi)
	rm -f $(call staged,$(BINDIR),$(notdir $(PROGRAMS) $(DLL))) \
	    $(call staged,$(DATADIR)/spvslim,reflection.schema.json) \
	    $(call staged,$(COMPLETIONDIR),$(PROGRAM_NAMES)) \
	    $(call staged,$(INCLUDEDIR),spvslim.h) \
	    $(call staged,$(LIBDIR),$(notdir $(STATIC_LIBRARY) $(SHARED_LIBRARY) $(IMPORT_LIBRARY))) \
	    $(call staged,$(LIBDIR),$(SONAME) libspvslim.so) \
	    $(call staged,$(PKGCONFIGDIR),spvslim.pc) \
	    $(call staged,$(CMAKEDIR),spvslimShaders.cmake $(notdir $(CMAKE_TEMPLATES:.in=))) \
	    $(call staged,$(DOCDIR),$(notdir $(MANUAL))) \
	    $(call staged,$(MANDIR)/man1,$(PROGRAM_NAMES:=.1))
	rmdir "$(DESTDIR)$(DATADIR)/spvslim" "$(DESTDIR)$(CMAKEDIR)" "$(DESTDIR)$(DOCDIR)" 2>/dev/null || true

dist:
	@test -e .git || { echo "error: make dist needs a git clone" >&2; exit 1; }
	@git diff --quiet HEAD || echo "warning: uncommitted changes are left out" >&2
	@mkdir -p $(BUILD)
	git archive --prefix=spvslim-$(VERSION)/ -o $(BUILD)/spvslim-$(VERSION).tar.gz HEAD
