/* Lines and scopes while code moves.
 *
 * In the binary a marker (OpLine, DebugLine, DebugScope and their negations) speaks for whatever
 * follows it, so moving code would corrupt it. Attaching takes the markers off the list and gives
 * each instruction a `location` that stands for those in force. One of each distinct marker stays
 * on, with its uses tracked like any other's. Placing puts them back wherever the location changes.
 * Both do nothing if they are already done.
 *
 *     OpLine f 7                   a = ...  @1          1: OpLine f 7
 *     a = ...            <=>       b = ...  @1          2: OpLine f 8
 *     b = ...                      c = ...  @2
 *     OpLine f 8
 *     c = ...
 */
#ifndef SPVSLIM_IR_LOCATIONS_H
#define SPVSLIM_IR_LOCATIONS_H

#include "ir/module.h"

void ir_attach_locations(Module *module);
void ir_place_locations(Module *module);

/* The markers that are off the list. What they use is needed. */
const InstVec *ir_attached_markers(const Module *module);

/* The location of a callee's instruction once it is inlined at a call with the other location. */
uint32_t ir_inlined_location(Module *module, uint32_t in_callee, uint32_t of_call);

#endif
