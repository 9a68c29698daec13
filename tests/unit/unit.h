/* What every unit test file includes.
 *
 * A file NAME_test.c holds Check tests and ends by listing them:
 *
 *     UNIT_SUITE(NAME, first_test, second_test)
 *
 * The build finds the suite by its file's name. Other files in this folder are shared helpers. */
#ifndef SPVSLIM_TESTS_UNIT_H
#define SPVSLIM_TESTS_UNIT_H

#include <check.h>
#include <stddef.h>

/* Makes a suite of the tests in a list that ends with NULL. */
Suite *unit_make_suite(const char *name, const TTest *const *tests);

#define UNIT_SUITE(name, ...)                                                                      \
    Suite *name##_suite(void);                                                                     \
    Suite *name##_suite(void)                                                                      \
    {                                                                                              \
        return unit_make_suite(#name, (const TTest *[]){__VA_ARGS__, NULL});                       \
    }

#endif
