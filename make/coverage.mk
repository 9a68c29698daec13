# These run the tests on a build that counts lines and calls, and report on src. They need gcc.

COVERAGE_BUILD := $(BUILD)-coverage
COVERAGE_MAKE = $(MAKE) BUILD=$(COVERAGE_BUILD) CFLAGS="-O0 --coverage"
COVERAGE_OBJECTS = $(LIBRARY_OBJECTS:$(BUILD)/%=$(COVERAGE_BUILD)/%)
# test_files.py kills the programs and limits their files, which would damage the counts.
COVERAGE_PYTEST_FLAGS = $(PYTEST_FLAGS) --ignore=tests/install --ignore=tests/cli/test_files.py

.PHONY: coverage coverage-rules

coverage: coverage-rules
	+$(COVERAGE_MAKE) test PYTEST_FLAGS="$(COVERAGE_PYTEST_FLAGS)"
	@tools/report_coverage.py --least=90 $(COVERAGE_OBJECTS)

# Only text tests count here: a mutant may reach a rule, but does not say what it should find.
coverage-rules:
	+$(COVERAGE_MAKE) all
	find $(COVERAGE_BUILD) -name '*.gcda' -delete
	SPVSLIM_BUILD=$(COVERAGE_BUILD) tests/run_cases.py --no-reference
	@tools/report_failure_sites.py --most=5 \
	    $(filter $(COVERAGE_BUILD)/obj/src/val/%,$(COVERAGE_OBJECTS))
