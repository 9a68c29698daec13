/* A module for a unit test to work on. One that unwinds unexpectedly fails the test. */
#ifndef SPVSLIM_TESTS_FIXTURE_H
#define SPVSLIM_TESTS_FIXTURE_H

#include "ir/ir.h"

/* Numeric ids keep their numbers. The words live as long as the context. */
Words fixture_assemble(Context *context, const char *assembly);

/* Runs a test's body on the module, and returns how it ended. `message`, which may be null, must
 * be a part of the failure's. */
Failure fixture_run(const char *assembly, void (*body)(Module *module), const char *message);

/* How many instructions have the opcode. */
unsigned fixture_count(const Module *module, Opcode opcode);

/* The next of a seeded series of numbers below the limit; 0 if that is 0. */
uint32_t fixture_pick(uint32_t *seed, uint32_t limit);

#endif
