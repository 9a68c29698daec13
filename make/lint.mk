# `make lint` checks the style of all C, C++ and Python, and the direction of includes.
# clang-tidy has one target for each file, so `make -j` shares the work and a rerun skips what is
# unchanged: for example, make build/tidy/src/ir/module.c.ok

LINT_FOLDERS := $(wildcard include src cli compat tests tools bench examples)
LINT_FILES := $(shell find $(LINT_FOLDERS) -regex '.*\.[ch]\(pp\)?' -not -path 'src/grammar/generated/*')
# examples/app.c includes headers that only its own build makes.
TIDY_FILES := $(filter-out examples/app.c,$(filter %.c,$(LINT_FILES)))
TIDY_STAMPS := $(TIDY_FILES:%=$(BUILD)/tidy/%.ok)
LINT_PATH = PATH="$$PATH:$(CURDIR)/.tools/lint/bin"

.PHONY: lint lint-format lint-tidy lint-python lint-includes

lint: lint-format lint-python lint-includes lint-tidy

lint-format: | setup-lint
	@clang-format --dry-run --Werror $(LINT_FILES)

lint-python: | setup-lint
	$(LINT_PATH) ruff check --quiet
	$(LINT_PATH) ruff format --quiet --diff
	$(LINT_PATH) mypy $(wildcard tools/*.py tools/*/*.py bench/*.py) tests/harness tests/run_cases.py

lint-includes:
	tools/check_includes.py

lint-tidy: $(TIDY_STAMPS) $(BUILD)/tidy/compat.cpp.ok

$(BUILD)/tidy/%.ok: % .clang-tidy $(filter %.h,$(LINT_FILES)) | setup-lint setup-test
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(ALL_CFLAGS) -Icompat/include $(UNIT_CFLAGS) $(VULKAN_CFLAGS) \
	    -fno-caret-diagnostics
	@touch $@

$(BUILD)/tidy/tests/unit/main.c.ok: $(BUILD)/tests/suites.inc

# The C++ goes as one file, since nearly all the time is spent in the standard headers.
$(BUILD)/tidy/compat.cpp.ok: $(filter compat/%,$(LINT_FILES)) .clang-tidy | setup-lint
	@mkdir -p $(@D)
	@printf '#include "%s" // NOLINT\n' $(patsubst compat/%,%,$(filter %.cpp,$^)) > $(@:.ok=)
	@clang-tidy --quiet --config-file=.clang-tidy $(@:.ok=) -- $(ALL_CXXFLAGS) -fno-caret-diagnostics
	@touch $@
