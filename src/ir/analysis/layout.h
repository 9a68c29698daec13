/* Byte layout: the offsets, strides, sizes and alignments of types in explicitly laid out memory.
 * It is safe on any module. */
#ifndef SPVSLIM_IR_ANALYSIS_LAYOUT_H
#define SPVSLIM_IR_ANALYSIS_LAYOUT_H

#include "ir/fold/defaults.h"

/* Vulkan's three kinds of alignment. Base is GLSL's std430, and extended its std140. */
typedef enum { ALIGN_SCALAR, ALIGN_BASE, ALIGN_EXTENDED, ALIGN_KINDS } AlignmentKind;

enum { POINTER_BYTES = 8, VEC4_BYTES = 16 };

/* Of one descriptor in a heap, in bytes; zero where it was not given. */
typedef struct {
    uint32_t size, alignment;
} DescriptorLayout;

typedef struct {
    DescriptorLayout buffer, image, sampler, tensor;
} DescriptorLayouts;

/* What the module alone does not say. All of it may be zero. */
typedef struct {
    DescriptorLayouts descriptors;
    const ConstantDefaults *defaults; /* without them, specialization constants are unknown */
    bool relaxes_vectors; /* a vector needs, and gives its struct, only its scalar alignment */
} LayoutRules;

typedef struct Layout Layout;

/* Arrays and structs are measured once, on first need and in the order of their declarations. So a
 * pass may decorate each type before it asks about it or any later one. */
Layout *ir_layout(Module *module, Arena *arena, LayoutRules rules);

typedef enum { AMOUNT_MISSING, AMOUNT_UNKNOWN, AMOUNT_KNOWN } AmountState;

/* A number of bytes. One that is given by id may be unknown until the pipeline is made. */
typedef struct {
    AmountState state;
    uint32_t bytes;
} Amount;

Amount layout_member_offset(const Layout *layout, const Inst *structure, uint32_t member);

/* Of an array, or of what a pointer steps over. */
Amount layout_array_stride(const Layout *layout, const Inst *type);

/* A matrix is laid out by the struct member that holds it. The stride is 0 if that has none. */
typedef struct {
    uint32_t stride;
    bool is_row_major;
} MatrixLayout;

MatrixLayout ir_matrix_layout(Module *module, const Inst *structure, uint32_t member);

/* The bytes from one column of such a matrix to the next, or from one component of a column. */
static inline uint32_t matrix_layout_step(MatrixLayout matrix, bool is_between_columns,
                                          uint32_t scalar_bytes)
{
    return is_between_columns == matrix.is_row_major ? scalar_bytes : matrix.stride;
}

/* How many components lie side by side: those of a row or of a column. */
uint32_t matrix_layout_lanes(const Module *module, const Inst *type, MatrixLayout matrix);

typedef struct {
    uint64_t size; /* to the end of the last byte used; 0 if a length is not known */
    uint32_t alignment;
} Extent;

Extent layout_extent(Layout *layout, const Inst *type, MatrixLayout matrix, AlignmentKind kind);

/* The size that an application gives a struct: to the end of its last member, with every stride in
 * full and a runtime array empty. False if that is not known. */
bool layout_block_size(Layout *layout, const Inst *structure, uint64_t *size);

#endif
