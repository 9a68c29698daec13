/* Nearly every module is valid, and one sweep shows that sooner than the driver's phases do. */
#ifndef SPVSLIM_VAL_USUAL_SWEEP_H
#define SPVSLIM_VAL_USUAL_SWEEP_H

#include "val/suspects.h"
#include "val/validator.h"

/* Whether the suspects obey all the rules of instructions and of control flow. It reports nothing,
 * and after a no the validator cannot be used again. */
bool val_sweep(Validator *v, const Suspects *suspects);

#endif
