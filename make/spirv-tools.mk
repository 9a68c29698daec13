# The libraries of compat/, which stand in for those of SPIRV-Tools. They alone need a C++ compiler,
# and `all` leaves them out. docs/switching.md has the details.

SPIRV_TOOLS_RELEASE := 2026.4
CXXFLAGS ?= $(CFLAGS)
ALL_CXXFLAGS = -std=c++17 -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -fPIC \
    -Iinclude -Icompat -Icompat/include -DSPIRV_TOOLS_RELEASE='"$(SPIRV_TOOLS_RELEASE)"' \
    $(CPPFLAGS) $(CXXFLAGS)

COMPAT := $(BUILD)/spirv-tools
compat_objects = $(patsubst %.cpp,$(BUILD)/obj/%.o,$(wildcard compat/$(1)/*.cpp))
COMPAT_HEADERS := $(wildcard compat/include/spirv-tools/*)
COMPAT_PACKAGES := SPIRV-Tools SPIRV-Tools-opt SPIRV-Tools-link
COMPAT_STATIC := $(COMPAT_PACKAGES:%=$(COMPAT)/lib%.a)
COMPAT_SHARED := $(if $(ELF),$(COMPAT_STATIC:.a=.so) $(COMPAT)/libSPIRV-Tools-shared.so)

.PHONY: spirv-tools install-spirv-tools uninstall-spirv-tools

spirv-tools: $(COMPAT_STATIC) $(COMPAT_SHARED)

# For tests/install, which the instrumented builds leave out.
test-python: $(if $(filter -fsanitize=% --coverage,$(CFLAGS)),,spirv-tools)

$(BUILD)/obj/%.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) $(ALL_CXXFLAGS) -MMD -MP -c $< -o $@

# The first holds spvslim itself, so that a swap takes no file with a new name.
$(addprefix $(COMPAT)/libSPIRV-Tools,.a .so -shared.so): $(call compat_objects,core) \
    $(if $(ELF),$(BUILD)/obj/spvslim.o,$(LIBRARY_OBJECTS))
$(addprefix $(COMPAT)/libSPIRV-Tools-opt,.a .so): $(call compat_objects,opt)
$(addprefix $(COMPAT)/libSPIRV-Tools-link,.a .so): $(call compat_objects,link)
$(addprefix $(COMPAT)/libSPIRV-Tools,-opt.so -link.so): $(COMPAT)/libSPIRV-Tools.so

$(COMPAT_STATIC):
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) rcs $@ $^

$(COMPAT_SHARED):
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) $(filter-out -static,$(LDFLAGS)) -shared -Wl,-soname,$(@F) \
	    -Wl,-rpath,'$$ORIGIN' $^ -o $@

COMPAT_INSTALLED = $(call staged,$(INCLUDEDIR)/spirv-tools,$(notdir $(COMPAT_HEADERS))) \
    $(call staged,$(LIBDIR),$(notdir $(COMPAT_STATIC) $(COMPAT_SHARED))) \
    $(call staged,$(PKGCONFIGDIR),SPIRV-Tools.pc SPIRV-Tools-shared.pc) \
    $(foreach name,$(COMPAT_PACKAGES),$(call staged,$(LIBDIR)/cmake/$(name),$(name)Config.cmake))
# Each of ours has the word in it, and none of SPIRV-Tools' has.
is_our_file = grep -qs spvslim "$$file"
# $(call fill_in_compat,TEMPLATE,PACKAGE,LIBS)
fill_in_compat = $(FILL_IN) -e "s|@RELEASE@|$(SPIRV_TOOLS_RELEASE)|" -e "s|@PACKAGE@|$(2)|g" \
    -e "s|@LIBS@|$(3)|" compat/packaging/$(1)

install-spirv-tools: spirv-tools
	@for file in $(COMPAT_INSTALLED); do \
	    if { [ -e "$$file" ] || [ -L "$$file" ]; } && ! $(is_our_file); then \
	        echo "error: $$file is not spvslim's; choose another PREFIX" >&2; exit 1; fi; done
	$(call copy_to,$(INCLUDEDIR)/spirv-tools,644,$(COMPAT_HEADERS))
	$(call copy_to,$(LIBDIR),644,$(COMPAT_STATIC))
	$(if $(COMPAT_SHARED),$(call copy_to,$(LIBDIR),755,$(COMPAT_SHARED)))
	$(call write_to,$(PKGCONFIGDIR),SPIRV-Tools.pc, \
	    $(call fill_in_compat,package.pc.in,,-lSPIRV-Tools-opt -lSPIRV-Tools-link -lSPIRV-Tools))
	$(call write_to,$(PKGCONFIGDIR),SPIRV-Tools-shared.pc, \
	    $(call fill_in_compat,package.pc.in,,-lSPIRV-Tools$(if $(COMPAT_SHARED),-shared)))
	$(foreach name,$(COMPAT_PACKAGES),$(call write_to,$(LIBDIR)/cmake/$(name),$(name)Config.cmake, \
	    $(call fill_in_compat,Config.cmake.in,$(name)))$(newline))

uninstall: uninstall-spirv-tools

uninstall-spirv-tools:
	for file in $(COMPAT_INSTALLED); do if $(is_our_file); then rm "$$file" || exit; fi; done
	rmdir "$(DESTDIR)$(INCLUDEDIR)/spirv-tools" $(call staged,$(LIBDIR)/cmake,$(COMPAT_PACKAGES)) \
	    2>/dev/null || true

-include $(patsubst %.o,%.d,$(call compat_objects,*))
