/* The scalars that the interpreter computes with. Nothing here is shared with the constant folder,
 * so that one mistake cannot be made on both sides of a comparison. */
#ifndef SPVSLIM_EXEC_NUMBER_H
#define SPVSLIM_EXEC_NUMBER_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum { SCALAR_BOOL, SCALAR_INT, SCALAR_FLOAT, SCALAR_POINTER, SCALAR_HANDLE } ScalarKind;

/* A float is known by its width and the bits of its exponent. */
typedef struct {
    uint8_t kind; /* ScalarKind. Signedness is left out, because instructions decide it. */
    uint8_t width;
    uint8_t exponent_bits;
} Scalar;

#define INT32 ((Scalar){SCALAR_INT, 32})
#define FLOAT16 ((Scalar){SCALAR_FLOAT, 16, 5})
#define FLOAT32 ((Scalar){SCALAR_FLOAT, 32, 8})

/* An undefined value is some value of its type, so `x || true` is true. Poison spoils whatever
 * takes it as an operand. Joining two with | gives the worse. */
typedef uint8_t Doubt;
enum { DEFINED = 0, UNDEFINED = 1, POISON = 3 };

/* One scalar of a value. A composite is a run of cells, in the order of its elements. */
typedef struct {
    uint64_t bits;          /* zero-extended; of a pointer, the offset in its space */
    uint32_t space;         /* of a pointer; of a sampled image, the sampler */
    uint16_t matrix_stride; /* of the matrix that a pointer leads to */
    bool is_row_major;
    Doubt doubt;
} Cell;

#define UNDEFINED_CELL ((Cell){.doubt = UNDEFINED})

static inline Cell cell_of(uint64_t bits, Doubt doubt)
{
    return (Cell){doubt ? 0 : bits, .doubt = doubt};
}

static inline bool cells_equal(Cell a, Cell b)
{
    return a.bits == b.bits && a.space == b.space && a.doubt == b.doubt;
}

static inline uint64_t low_bits(uint64_t bits, uint32_t width)
{
    return width >= 64 ? bits : bits & ~(UINT64_MAX << width);
}

static inline int64_t as_signed(uint64_t bits, uint32_t width)
{
    return (int64_t)(bits << (-width & 63)) >> (-width & 63);
}

static inline uint64_t byte_of(uint64_t bits, uint32_t byte)
{
    return bits >> 8 * byte & 0xFF;
}

/* For floats of up to 16 bits. */
double decode_narrow_float(uint32_t bits, Scalar format);
uint32_t encode_narrow_float(double number, Scalar format);
double largest_narrow_float(Scalar format);

/* Floats of every width are computed as doubles and rounded after each operation. A double has over
 * twice the precision of the narrower ones, so +, -, *, / and square roots come out exact.
 * Encoding rounds to nearest even, and gives one NaN for all. */

static inline double decode_float(uint64_t bits, Scalar format)
{
    uint32_t word = (uint32_t)bits;
    float single;
    double number;

    if (format.width < 32)
        return decode_narrow_float(word, format);
    memcpy(&single, &word, sizeof single);
    memcpy(&number, &bits, sizeof number);
    return format.width == 32 ? single : number;
}

static inline uint64_t encode_float(double number, Scalar format)
{
    float single = (float)number;
    uint32_t word;
    uint64_t bits;

    if (format.width < 32)
        return encode_narrow_float(number, format);
    if (isnan(number))
        return format.width == 32 ? 0x7FC00000 : UINT64_C(0x7FF8) << 48;
    memcpy(&word, &single, sizeof word);
    memcpy(&bits, &number, sizeof bits);
    return format.width == 32 ? word : bits;
}

static inline double round_float(double number, Scalar format)
{
    return format.width == 32 ? (float)number : decode_float(encode_float(number, format), format);
}

static inline bool is_nan(uint64_t bits, Scalar scalar)
{
    return scalar.kind == SCALAR_FLOAT && isnan(decode_float(bits, scalar));
}

/* The bits, with all NaNs made the same. */
static inline uint64_t canonical_bits(uint64_t bits, Scalar scalar)
{
    return is_nan(bits, scalar) ? encode_float(NAN, scalar) : bits;
}

/* Between any scalar and the number that a person would write for it. Integers count as signed, and
 * wrap. */
double number_from_bits(uint64_t bits, Scalar scalar);
uint64_t bits_from_number(double number, Scalar scalar);

/* A hash of two numbers in which every bit depends on all of theirs. */
static inline uint64_t mix(uint64_t hash, uint64_t number)
{
    hash = (hash ^ hash >> 29) * UINT64_C(0xBF58476D1CE4E5B9) + number + 1;
    hash = (hash ^ hash >> 32) * UINT64_C(0x94D049BB133111EB);
    return hash ^ hash >> 31;
}

/* A hash as the key of a Map, which cannot take every number. */
static inline uint64_t map_key(uint64_t hash)
{
    return hash >> 1;
}

/* Takes a number below the limit off a supply of random bits. */
static inline uint32_t draw(uint64_t *random, uint32_t limit)
{
    uint64_t product = (*random >> 32) * limit;

    *random = *random * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(product >> 32);
}

#endif
