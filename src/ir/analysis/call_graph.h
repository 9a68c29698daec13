/* Who calls whom, by OpFunctionCall or by giving a function to a cooperative matrix operation. It
 * is a snapshot, like the CFG. */
#ifndef SPVSLIM_IR_ANALYSIS_CALL_GRAPH_H
#define SPVSLIM_IR_ANALYSIS_CALL_GRAPH_H

#include "grammar/stages.h"
#include "ir/module.h"

typedef struct {
    InstVec calls;       /* its OpFunctionCalls, in order */
    FunctionVec callees; /* each once */
    uint32_t call_sites; /* how many of those name it */
    bool is_entry_point;
    bool reaches_cycle; /* it, or something that it calls, is recursive */
} CallNode;

typedef struct CallGraph {
    CallNode *nodes;       /* by function index */
    Stages *stages;        /* by function index: of the entry points that reach it */
    FunctionVec bottom_up; /* every function, after its callees where recursion allows */
} CallGraph;

const CallGraph *ir_call_graph(Module *module);

/* Whether nothing but this module's calls can refer to it. */
bool ir_is_only_called(Module *module, const Function *function);

/* Given flags by function index, gives each function those of all its callers, however remote. */
void call_graph_spread(Module *module, const CallGraph *graph, uint32_t *flags);

/* The function and all that it calls, however remotely; in scratch memory. */
FunctionVec call_graph_closure(Module *module, const CallGraph *graph, Function *root);

#endif
