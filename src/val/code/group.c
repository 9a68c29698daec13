/* Group and subgroup operations beyond their signatures. */
#include "val/code/code.h"

void val_check_async_copy(Validator *v, const Inst *inst)
{
    const Inst *to = val_operand_type(v, inst, GROUP_ASYNC_COPY_DESTINATION);
    const Inst *from = val_operand_type(v, inst, GROUP_ASYNC_COPY_SOURCE);
    bool is_to_local = type_storage_class(to) == StorageClassWorkgroup;

    if (!is_to_local && type_storage_class(to) != StorageClassCrossWorkgroup)
        val_fail_type(v, GROUP_ASYNC_COPY_DESTINATION, NULL,
                      "a pointer into Workgroup or CrossWorkgroup storage");
    if (!type_is(type_pointee(v->module, to), NUMBERS))
        val_fail_type(v, GROUP_ASYNC_COPY_DESTINATION, NULL,
                      "a pointer to a scalar or vector of numbers");
    if (type_pointee(v->module, from) != type_pointee(v->module, to))
        val_fail_type(v, GROUP_ASYNC_COPY_SOURCE, NULL,
                      "a pointer to the same type as the Destination");
    if (type_storage_class(from) !=
        (is_to_local ? StorageClassCrossWorkgroup : StorageClassWorkgroup))
        val_fail_type(v, GROUP_ASYNC_COPY_SOURCE, NULL,
                      is_to_local ? "a pointer into CrossWorkgroup storage"
                                  : "a pointer into Workgroup storage");
}

void val_check_reduction(Validator *v, const Inst *inst)
{
    GroupOperation operation = inst->words[GROUP_NON_UNIFORM_IADD_OPERATION];
    bool is_partitioned = operation == GroupOperationPartitionedReduceEXT ||
                          operation == GroupOperationPartitionedInclusiveScanEXT ||
                          operation == GroupOperationPartitionedExclusiveScanEXT;

    if (inst->count > GROUP_NON_UNIFORM_IADD_CLUSTER_SIZE)
        val_expect(v, GROUP_NON_UNIFORM_IADD_CLUSTER_SIZE,
                   is_partitioned ? T_INT | T_32 | T_VEC4 : CLUSTER_SIZE, NULL);
    else
        val_require(v, !is_partitioned && operation != GroupOperationClusteredReduce, NULL,
                    "%s with %s needs a %s after its Value", val_spell_opcode(inst),
                    enumerant_name(KindGroupOperation, operation),
                    is_partitioned ? "ballot" : "ClusterSize");
}

void val_check_rotation(Validator *v, const Inst *inst)
{
    uint64_t size;

    if (ir_int_value(val_operand(v, inst, GROUP_NON_UNIFORM_ROTATE_KHR_CLUSTER_SIZE), &size))
        val_require(v, is_power_of_two(size), NULL,
                    "the ClusterSize of %s must be a power of two, but is %llu",
                    val_spell_opcode(inst), (unsigned long long)size);
}

void val_check_broadcast(Validator *v, const Inst *inst)
{
    (void)inst;
    if (v->module->version < SPIRV_VERSION(1, 5))
        val_expect_constant(v, GROUP_NON_UNIFORM_BROADCAST_INVOCATION_ID, NULL);
}

void val_check_ballot_count(Validator *v, const Inst *inst)
{
    GroupOperation operation = inst->words[GROUP_NON_UNIFORM_BALLOT_BIT_COUNT_OPERATION];

    val_require(v, !v->is_vulkan || operation <= GroupOperationExclusiveScan,
                STANDALONE("OpGroupNonUniformBallotBitCount-04685"),
                "in Vulkan the Operation of %s must be Reduce, InclusiveScan or ExclusiveScan, "
                "but is %s",
                val_spell_opcode(inst), enumerant_name(KindGroupOperation, operation));
}
