/* Runs every unit test suite. The build writes suites.inc from the names of the test files. */
#include "unit.h"

#include <stdbool.h>
#include <stdlib.h>

/* The limit only ends a hang, so it leaves room for sanitizers on a busy machine. */
enum { TIMEOUT_SECONDS = 120 };

#define SUITE(name) Suite *name##_suite(void);
#include "suites.inc"
#undef SUITE

Suite *unit_make_suite(const char *name, const TTest *const *tests)
{
    Suite *suite = suite_create(name);
    TCase *group = tcase_create(name);

    tcase_set_timeout(group, TIMEOUT_SECONDS);
    for (; *tests; tests++)
        tcase_add_test(group, *tests);
    suite_add_tcase(suite, group);
    return suite;
}

int main(void)
{
    SRunner *runner = srunner_create(NULL);

#define SUITE(name) srunner_add_suite(runner, name##_suite());
#include "suites.inc"
#undef SUITE

    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
