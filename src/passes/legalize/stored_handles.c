/* Says why a variable still holds images or samplers once legalization has done all that it can.
 * The validator would name only the type or the store, and only for Vulkan. */
#include "passes/describe.h"
#include "passes/passes.h"
#include "passes/variables/accesses.h"

static const char *why_it_stays(const Module *module, const Accesses *accesses)
{
    vec_for_each (user, &accesses->others)
        if (user->opcode == OpFunctionCall)
            return "it is passed to a function that cannot be inlined";
    vec_for_each (chain, &accesses->pointers)
        for (uint32_t i = ACCESS_CHAIN_INDEXES; ir_is_plain_chain(chain) && i < chain->count; i++)
            if (!ir_is_fixed_constant(ir_operand(module, chain, i)))
                return "it is indexed at run time; a loop may need [unroll]";
    return "which resource it holds is only known at run time";
}

bool warn_of_stored_handles(Module *module)
{
    Accesses accesses = {0};
    bool has_any = false;

    if (!ir_has_capability(module, CapabilityShader) ||
        ir_has_capability(module, CapabilityBindlessTextureNV))
        return false;
    ir_for_each_inst (variable, module) {
        if (variable->opcode != OpVariable ||
            !type_contains(type_pointee(module, variable->type), HAS_OPAQUE))
            continue;
        find_accesses(module, variable, &accesses);
        has_any |= accesses.stores.count > 0;
        if (accesses.stores.count)
            diagnose(module->context, SEVERITY_WARNING,
                     "the variable %s still holds a resource, which Vulkan forbids: %s",
                     describe_id(module, variable), why_it_stays(module, &accesses));
    }
    return has_any;
}
