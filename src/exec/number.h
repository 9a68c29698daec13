/* The scalars that the interpreter computes with. Nothing here is shared with the constant folder,
 * so that one mistake cannot be made on both sides of a comparison. */
#ifndef SPVSLIM_EXEC_NUMBER_H
#define SPVSLIM_EXEC_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { SCALAR_BOOL, SCALAR_INT, SCALAR_FLOAT, SCALAR_POINTER, SCALAR_HANDLE } ScalarKind;

/* Signedness is left out, because instructions decide it and not types. */
typedef struct {
    uint8_t kind; /* ScalarKind */
    uint8_t width;
} Scalar;

/* One scalar of a value. A composite is a run of cells, in the order of its elements. */
typedef struct {
    uint64_t bits;  /* zero-extended; of a pointer, the offset in its space */
    uint32_t space; /* of a pointer; of a sampled image, the sampler */
    unsigned matrix_stride : 30, is_row_major : 1; /* of the matrix that a pointer leads to */
    unsigned is_undefined : 1;
} Cell;

#define UNDEFINED_CELL ((Cell){.is_undefined = true})

static inline uint64_t low_bits(uint64_t bits, uint32_t width)
{
    return width >= 64 ? bits : bits & ~(UINT64_MAX << width);
}

static inline int64_t as_signed(uint64_t bits, uint32_t width)
{
    return (int64_t)(bits << (-width & 63)) >> (-width & 63);
}

/* For widths of 16, 32 and 64. Encoding rounds to nearest even, and gives one NaN for all. */
double decode_float(uint64_t bits, uint32_t width);
uint64_t encode_float(double number, uint32_t width);
double round_float(double number, uint32_t width);

/* The bits, with all NaNs made the same. */
uint64_t canonical_bits(uint64_t bits, Scalar scalar);

/* A hash of two numbers in which every bit depends on all of theirs. */
static inline uint64_t mix(uint64_t hash, uint64_t number)
{
    hash = (hash ^ hash >> 29) * UINT64_C(0xBF58476D1CE4E5B9) + number + 1;
    hash = (hash ^ hash >> 32) * UINT64_C(0x94D049BB133111EB);
    return hash ^ hash >> 31;
}

#endif
