#ifndef SPVSLIM_BASE_MACROS_H
#define SPVSLIM_BASE_MACROS_H

#include "base/compiler.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#endif
