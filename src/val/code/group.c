/* Group and subgroup operations beyond their signatures. */
#include "val/code/code.h"

enum { GROUP_SCOPE, GROUP_OPERATION, GROUP_VALUE, GROUP_CLUSTER };

static void check_async_copy(Validator *v)
{
    enum { DESTINATION = 1, SOURCE };
    const Inst *to = val_type_at(v, DESTINATION), *from = val_type_at(v, SOURCE);
    bool is_to_local = type_storage_class(to) == StorageClassWorkgroup;

    if (!is_to_local && type_storage_class(to) != StorageClassCrossWorkgroup)
        val_fail_type(v, DESTINATION, NULL, "a pointer into Workgroup or CrossWorkgroup storage");
    if (!type_is(type_pointee(v->module, to), NUMBERS))
        val_fail_type(v, DESTINATION, NULL, "a pointer to a scalar or vector of numbers");
    if (type_pointee(v->module, from) != type_pointee(v->module, to))
        val_fail_type(v, SOURCE, NULL, "a pointer to the same type as the Destination");
    if (type_storage_class(from) !=
        (is_to_local ? StorageClassCrossWorkgroup : StorageClassWorkgroup))
        val_fail_type(v, SOURCE, NULL,
                      is_to_local ? "a pointer into CrossWorkgroup storage"
                                  : "a pointer into Workgroup storage");
}

static void check_reduction(Validator *v, const Inst *inst)
{
    GroupOperation operation = inst->words[GROUP_OPERATION];
    bool is_partitioned = operation == GroupOperationPartitionedReduceEXT ||
                          operation == GroupOperationPartitionedInclusiveScanEXT ||
                          operation == GroupOperationPartitionedExclusiveScanEXT;

    if (inst->count > GROUP_CLUSTER)
        val_expect(v, GROUP_CLUSTER, is_partitioned ? T_INT | T_32 | T_VEC4 : CLUSTER_SIZE, NULL);
    else
        val_require(v, !is_partitioned && operation != GroupOperationClusteredReduce, NULL,
                    "%s with %s needs a %s after its Value", val_spell_opcode(inst),
                    enumerant_name(KindGroupOperation, operation),
                    is_partitioned ? "ballot" : "ClusterSize");
}

static void check_rotation(Validator *v, const Inst *inst)
{
    uint64_t size;

    if (ir_int_value(val_operand(v, inst, GROUP_CLUSTER), &size))
        val_require(v, is_power_of_two(size), NULL,
                    "the ClusterSize of %s must be a power of two, but is %llu",
                    val_spell_opcode(inst), (unsigned long long)size);
}

void val_group_rules(Validator *v, const Inst *inst)
{
    enum { BROADCAST_INVOCATION = 2 };

    switch (inst->opcode) {
    case OpGroupAsyncCopy: check_async_copy(v); break;
    case OpGroupNonUniformRotateKHR: check_rotation(v, inst); break;
    case OpGroupNonUniformBroadcast:
    case OpGroupNonUniformQuadBroadcast:
        if (v->module->version < SPIRV_VERSION(1, 5))
            val_expect_constant(v, BROADCAST_INVOCATION, NULL);
        break;
    case OpGroupNonUniformBallotBitCount:
        val_require(v, !v->is_vulkan || inst->words[GROUP_OPERATION] <= GroupOperationExclusiveScan,
                    STANDALONE("OpGroupNonUniformBallotBitCount-04685"),
                    "in Vulkan the Operation of %s must be Reduce, InclusiveScan or ExclusiveScan, "
                    "but is %s",
                    val_spell_opcode(inst),
                    enumerant_name(KindGroupOperation, inst->words[GROUP_OPERATION]));
        break;
    default:
        if (inst->opcode >= OpGroupNonUniformIAdd && inst->opcode <= OpGroupNonUniformLogicalXor)
            check_reduction(v, inst);
        break;
    }
}
