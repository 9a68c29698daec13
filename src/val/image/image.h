/* What the rules about images share. */
#ifndef SPVSLIM_VAL_IMAGE_IMAGE_H
#define SPVSLIM_VAL_IMAGE_IMAGE_H

#include "val/rules.h"

/* The operands of an OpTypeImage. */
typedef struct {
    const Inst *type;
    const Inst *sampled_type;
    Dim dim;
    uint32_t depth, arrayed, multisampled, sampled;
    ImageFormat format;
    bool has_access;
} Image;

/* Of an image type or a sampled image type. */
static inline Image val_image(const Validator *v, const Inst *type)
{
    if (type->opcode == OpTypeSampledImage)
        type = val_operand(v, type, TYPE_SAMPLED_IMAGE_TYPE);
    return (Image){type,
                   val_operand(v, type, TYPE_IMAGE_SAMPLED_TYPE),
                   (Dim)ir_word(type, TYPE_IMAGE_DIM),
                   ir_word(type, TYPE_IMAGE_DEPTH),
                   ir_word(type, TYPE_IMAGE_ARRAYED),
                   ir_word(type, TYPE_IMAGE_MS),
                   ir_word(type, TYPE_IMAGE_SAMPLED),
                   (ImageFormat)ir_word(type, TYPE_IMAGE_FORMAT),
                   type->count > TYPE_IMAGE_ACCESS_QUALIFIER};
}

/* A set of dimensionalities. */
enum {
    DIM_1D = 1 << Dim1D,
    DIM_2D = 1 << Dim2D,
    DIM_3D = 1 << Dim3D,
    DIM_CUBE = 1 << DimCube,
    DIM_RECT = 1 << DimRect,
    DIM_BUFFER = 1 << DimBuffer,
    DIM_SUBPASS = 1 << DimSubpassData,
    DIM_TILE = DIM_SUBPASS << 1,
    DIMS_MIPMAPPED = DIM_1D | DIM_2D | DIM_3D | DIM_CUBE,
    DIMS_ADDRESSABLE = DIMS_MIPMAPPED | DIM_RECT | DIM_BUFFER,
};

static inline bool image_is(const Image *image, unsigned dims)
{
    return dims & (image->dim <= DimSubpassData ? 1U << image->dim : DIM_TILE);
}

/* How many coordinates find a point in one layer. */
static inline uint32_t image_axes(const Image *image)
{
    if (image_is(image, DIM_1D | DIM_BUFFER))
        return 1;
    return image_is(image, DIM_3D | DIM_CUBE) ? 3 : 2;
}

/* What an instruction does with texels. */
enum {
    TEXEL_IMPLICIT_LOD = 1 << 0,
    TEXEL_EXPLICIT_LOD = 1 << 1,
    TEXEL_GATHER = 1 << 2,
    TEXEL_FETCH = 1 << 3,
    TEXEL_READ = 1 << 4,
    TEXEL_WRITE = 1 << 5,
    TEXEL_PROJ = 1 << 6,
    TEXEL_DREF = 1 << 7,
    TEXEL_SPARSE = 1 << 8,
    TEXEL_SAMPLE = TEXEL_IMPLICIT_LOD | TEXEL_EXPLICIT_LOD,
    TEXEL_FILTERED = TEXEL_SAMPLE | TEXEL_GATHER, /* through a sampler */
    TEXEL_STORAGE = TEXEL_READ | TEXEL_WRITE,
    TEXEL_DIRECT = TEXEL_FETCH | TEXEL_STORAGE,
};

typedef struct {
    Image image;
    unsigned kind;     /* TEXEL_ flags */
    const Inst *texel; /* the type that is read or written */
} TexelAccess;

/* types.c. `what` is an image operand; null means the subject's opcode. */
void val_expect_dim(Validator *v, const Image *image, unsigned dims, const char *vuid,
                    const char *what);
void val_expect_samples(Validator *v, const Image *image, bool multisampled, const char *what);
void val_expect_sampled_type(Validator *v, const Image *image, const Inst *texel);
TypeClass val_format_class(ImageFormat format);

/* texels.c: 0 for any other opcode. */
unsigned val_texel_access_kind(Opcode opcode);

/* operands.c: the subject's mask at `index`, which may be absent. */
void val_check_image_operands(Validator *v, const TexelAccess *access, uint32_t index);

/* sampled.c */
void val_check_sampled_image_use(Validator *v, const Inst *sampled_image);
void val_check_ordinary_texture(Validator *v, const Inst *image);

#endif
