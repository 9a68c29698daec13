/* Hands each image instruction to its rules. */
#include "val/image/image.h"

void val_image_rules(Validator *v, const Inst *inst)
{
    unsigned kind = val_texel_access_kind(inst->opcode);

    switch (inst->opcode) {
    case OpSampledImage: val_sampled_image(v); return;
    case OpImage:
        val_expect_type(v, RESULT_TYPE_INDEX,
                        val_image(v, val_expect_type_opcode(v, 0, OpTypeSampledImage)).type);
        break;
    case OpImageQueryFormat:
    case OpImageQueryOrder:
    case OpImageQuerySizeLod:
    case OpImageQuerySize:
    case OpImageQueryLod:
    case OpImageQueryLevels:
    case OpImageQuerySamples: val_image_query(v, inst); break;
    case OpImageSparseTexelsResident:
        val_expect_class(v, RESULT_TYPE_INDEX, T_BOOL | T_SCALAR, NULL);
        val_expect_class(v, 0, T_INT | T_SCALAR, NULL);
        return;
    case OpColorAttachmentReadEXT:
    case OpDepthAttachmentReadEXT:
    case OpStencilAttachmentReadEXT: val_attachment_read(v, inst); return;
    default:
        if (!kind) {
            val_image_processing(v, inst);
            return;
        }
        val_texel_access(v, inst, kind);
    }
    val_check_ordinary_texture(v, val_operand(v, inst, 0));
}
