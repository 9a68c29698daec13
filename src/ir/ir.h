/* All of the IR that a pass or a rule commonly needs. */
#ifndef SPVSLIM_IR_IR_H
#define SPVSLIM_IR_IR_H

#include "base/bitset.h"
#include "ir/analysis/call_graph.h"
#include "ir/analysis/cfg.h"
#include "ir/analysis/constructs.h"
#include "ir/analysis/entry_points.h"
#include "ir/analysis/features.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/edit.h"
#include "ir/effects.h"
#include "ir/module.h"
#include "ir/pointers.h"
#include "ir/types.h"
#include "ir/uses.h"

#endif
