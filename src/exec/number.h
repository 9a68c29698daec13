/* The scalars that the interpreter computes with. Nothing here is shared with the constant folder,
 * so that one mistake cannot be made on both sides of a comparison. */
#ifndef SPVSLIM_EXEC_NUMBER_H
#define SPVSLIM_EXEC_NUMBER_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum { SCALAR_BOOL, SCALAR_INT, SCALAR_FLOAT, SCALAR_POINTER, SCALAR_HANDLE } ScalarKind;

/* Signedness is left out, because instructions decide it and not types. */
typedef struct {
    uint8_t kind; /* ScalarKind */
    uint8_t width;
} Scalar;

/* One scalar of a value. A composite is a run of cells, in the order of its elements. */
typedef struct {
    uint64_t bits;          /* zero-extended; of a pointer, the offset in its space */
    uint32_t space;         /* of a pointer; of a sampled image, the sampler */
    uint16_t matrix_stride; /* of the matrix that a pointer leads to */
    bool is_row_major;
    bool is_undefined;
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

double decode_half(uint32_t bits);
uint32_t encode_half(double number);

/* Floats of every width are computed as doubles and rounded after each operation. A double has over
 * twice the precision of the narrower ones, so +, -, *, / and square roots come out exact.
 * Encoding rounds to nearest even, and gives one NaN for all. */

static inline double decode_float(uint64_t bits, uint32_t width)
{
    uint32_t word = (uint32_t)bits;
    float single;
    double number;

    if (width == 16)
        return decode_half(word);
    memcpy(&single, &word, sizeof single);
    memcpy(&number, &bits, sizeof number);
    return width == 32 ? single : number;
}

static inline uint64_t encode_float(double number, uint32_t width)
{
    float single = (float)number;
    uint32_t word;
    uint64_t bits;

    if (isnan(number))
        return width == 16 ? 0x7E00 : width == 32 ? 0x7FC00000 : UINT64_C(0x7FF8) << 48;
    if (width == 16)
        return encode_half(number);
    memcpy(&word, &single, sizeof word);
    memcpy(&bits, &number, sizeof bits);
    return width == 32 ? word : bits;
}

static inline double round_float(double number, uint32_t width)
{
    return width == 32 ? (float)number : decode_float(encode_float(number, width), width);
}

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
