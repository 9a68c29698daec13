/* Questions about an image: its size, levels, samples and format. */
#include "val/code/code.h"
#include "val/image/image.h"

static void check_size(Validator *v, const Image *image)
{
    const Inst *type = val_expect_class(v, RESULT_TYPE_INDEX, T_INT | T_SCALAR | T_VECTOR, NULL);
    uint32_t needed = (image->dim == DimCube ? 2 : image_axes(image)) + image->arrayed;

    val_require(v, type_lanes(v->module, type) == needed, NULL,
                "the image's size has %u components, but the result is %s", needed,
                val_spell_type(v, type));
}

static void expect_levels(Validator *v, const Image *image)
{
    val_expect_dim(v, image, DIMS_MIPMAPPED, NULL, NULL);
    val_require(v, !v->is_vulkan || image->sampled == SAMPLED_TEXTURE,
                STANDALONE("OpImageQuerySizeLod-04659"), "%s needs an image whose Sampled is 1",
                val_spell_opcode(v->inst));
}

static void check_lod(Validator *v, const Image *image)
{
    const Inst *coordinate =
        val_expect_class(v, IMAGE_QUERY_LOD_COORDINATE, T_FLOAT | T_SCALAR | T_VECTOR | T_32, NULL);

    val_expect_class(v, RESULT_TYPE_INDEX, T_FLOAT | T_VEC2, NULL);
    expect_levels(v, image);
    val_require(v, type_lanes(v->module, coordinate) >= image_axes(image), NULL,
                "the coordinate needs %u components, but is %s", image_axes(image),
                val_spell_type(v, coordinate));
    val_expect_derivatives(v);
}

static void check_not_tile_attachment(Validator *v, const Inst *image)
{
    val_require(v,
                image->opcode != OpLoad ||
                    type_storage_class(val_operand_type(v, image, LOAD_POINTER)) !=
                        StorageClassTileAttachmentQCOM,
                STANDALONE("TileAttachmentQCOM-10697"), "a tile attachment cannot be queried");
}

void val_check_image_query(Validator *v, const Inst *inst)
{
    Opcode wanted = inst->opcode == OpImageQueryLod ? OpTypeSampledImage : OpTypeImage;

    check_not_tile_attachment(v, val_operand(v, inst, IMAGE_QUERY_SIZE_IMAGE));
    val_check_ordinary_texture(v, val_operand(v, inst, IMAGE_QUERY_SIZE_IMAGE));
    Image image = val_image(v, val_expect_type_opcode(v, IMAGE_QUERY_SIZE_IMAGE, wanted));
    switch (inst->opcode) {
    case OpImageQueryLod: check_lod(v, &image); return;
    case OpImageQuerySizeLod:
        expect_levels(v, &image);
        val_expect_samples(v, &image, false, NULL);
        val_expect_class(v, IMAGE_QUERY_SIZE_LOD_LEVEL_OF_DETAIL, I32, NULL);
        check_size(v, &image);
        return;
    case OpImageQuerySize:
        val_expect_dim(v, &image, DIMS_ADDRESSABLE, NULL, NULL);
        val_require(v,
                    !image_is(&image, DIMS_MIPMAPPED) || image.multisampled ||
                        image.sampled != SAMPLED_TEXTURE,
                    NULL, "the image has levels, so its size needs OpImageQuerySizeLod");
        check_size(v, &image);
        return;
    case OpImageQueryLevels: expect_levels(v, &image); break;
    case OpImageQuerySamples:
        val_expect_dim(v, &image, DIM_2D, NULL, NULL);
        val_expect_samples(v, &image, true, NULL);
        break;
    default: val_expect_dim(v, &image, ~(unsigned)DIM_TILE, NULL, NULL);
    }
    val_expect_class(v, RESULT_TYPE_INDEX, INT, NULL);
}
