/* The sizes and alignments of types that have an explicit layout. */
#ifndef SPVSLIM_VAL_INTERFACE_EXTENTS_H
#define SPVSLIM_VAL_INTERFACE_EXTENTS_H

#include "val/validator.h"

/* Vulkan's three kinds of alignment. Base is GLSL's std430, and extended its std140. */
typedef enum { ALIGN_SCALAR, ALIGN_BASE, ALIGN_EXTENDED, ALIGN_KINDS } AlignmentKind;

enum { VEC4_BYTES = 16 };

/* A matrix is laid out by the struct member that holds it. */
typedef struct {
    uint32_t stride;
    bool is_row_major;
} MatrixLayout;

typedef struct {
    uint64_t
        size; /* to the end of the last byte used; 0 if not known before the pipeline is made */
    uint32_t alignment;
} Extent;

typedef enum { AMOUNT_MISSING, AMOUNT_UNKNOWN, AMOUNT_KNOWN } AmountState;

/* An offset or a stride. One that is given by id may be unknown until specialization. */
typedef struct {
    AmountState state;
    uint32_t bytes;
} Amount;

/* Whether a member that is a vector needs, and gives its struct, only its scalar alignment. */
static inline bool val_relaxes_vectors(const Validator *v)
{
    return v->options->relax_block_layout || v->environment->api_version >= 11;
}

Amount val_member_offset(const Validator *v, const Inst *structure, uint32_t member);
Amount val_array_stride(const Validator *v, const Inst *array);
MatrixLayout val_matrix_layout(const Validator *v, const Inst *structure, uint32_t member);

Extent val_extent(Validator *v, const Inst *type, MatrixLayout matrix, AlignmentKind kind);

#endif
