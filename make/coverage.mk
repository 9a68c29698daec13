# `make coverage` runs the tests on a build that counts lines, and reports on src. It needs gcc.

COVERAGE_BUILD := $(BUILD)-coverage
# test_files.py kills the programs and limits their files, which would damage the counts.
COVERAGE_PYTEST_FLAGS = $(PYTEST_FLAGS) --ignore=tests/install --ignore=tests/cli/test_files.py

.PHONY: coverage

coverage:
	mkdir -p $(COVERAGE_BUILD)
	find $(COVERAGE_BUILD) -name '*.gcda' -delete
	$(MAKE) test BUILD=$(COVERAGE_BUILD) CFLAGS="-O0 --coverage" \
	    PYTEST_FLAGS="$(COVERAGE_PYTEST_FLAGS)"
	@tools/report_coverage.py --least=90 $(LIBRARY_OBJECTS:$(BUILD)/%=$(COVERAGE_BUILD)/%)
