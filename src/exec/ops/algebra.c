/* Operations that mix the lanes of vectors and matrices. A matrix's cells go column by column. */
#include <math.h>

#include "exec/machine.h"

enum { LARGEST_MATRIX = 4 };

/* Every product of two things is that of a rows-by-inner and an inner-by-columns matrix. Each term
 * and each sum is rounded, from left to right. */
void run_product(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value result = result_of(machine, step);
        Value left = operand(machine, step, ARGUMENT_1), right = operand(machine, step, ARGUMENT_2);
        Scalar format = step->result->shape->scalar;
        uint64_t inner = step->operation == OpOuterProduct ? 1 : MAX(left.shape->count, 1);
        uint64_t rows = MAX(left.shape->cells / inner, 1);
        for (uint64_t i = 0; i < step->result->shape->cells; i++) {
            uint64_t row = i % rows, column = i / rows;
            Doubt doubt = DEFINED;
            double sum = -0.0;
            for (uint64_t k = 0; k < inner; k++) {
                uint64_t in_left = k * rows + row, in_right = column * inner + k;
                double term = float_lane(left, in_left) * float_lane(right, in_right);
                sum = round_float(sum + round_float(term, format), format);
                doubt |= lane(left, in_left).doubt | lane(right, in_right).doubt;
            }
            set_float_lane(result, i, sum, doubt);
        }
        machine->trace.cost += step->result->shape->cells * inner;
    }
}

static double dot(Value a, Value b)
{
    double sum = 0;

    for (uint64_t i = 0; i < a.shape->cells; i++)
        sum += float_lane(a, i) * float_lane(b, i);
    return sum;
}

/* The precision of the sum is the device's choice. */
void run_mixed_dot(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value a = operand(machine, step, FDOT2MIX_ACC32VALVE_VECTOR_1);
        Value b = operand(machine, step, FDOT2MIX_ACC32VALVE_VECTOR_2);
        Value start = operand(machine, step, FDOT2MIX_ACC32VALVE_ACCUMULATOR);
        set_float_lane(result_of(machine, step), 0, dot(a, b) + float_lane(start, 0),
                       doubt_of(a) | doubt_of(b) | doubt_of(start));
        machine->trace.cost += 2 * a.shape->cells;
    }
}

void run_transpose(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value result = result_of(machine, step);
        Value matrix = operand(machine, step, ARGUMENT_1);
        uint64_t columns = MAX(matrix.shape->count, 1), rows = matrix.shape->cells / columns;
        for (uint64_t i = 0; i < step->result->shape->cells; i++)
            result.cells[i] = lane(matrix, i % columns * rows + i / columns);
    }
}

static double distance(Value a, Value b)
{
    double sum = 0;

    for (uint64_t i = 0; i < a.shape->cells; i++)
        sum += (float_lane(a, i) - float_lane(b, i)) * (float_lane(a, i) - float_lane(b, i));
    return sqrt(sum);
}

static double cross(Value a, Value b, uint64_t index)
{
    uint64_t next = (index + 1) % 3, last = (index + 2) % 3;

    return float_lane(a, next) * float_lane(b, last) - float_lane(b, next) * float_lane(a, last);
}

static double refract(Value incident, Value normal, double ratio, uint64_t index)
{
    double cosine = dot(normal, incident), k = 1 - ratio * ratio * (1 - cosine * cosine);

    if (k < 0)
        return 0;
    return ratio * float_lane(incident, index) -
           (ratio * cosine + sqrt(k)) * float_lane(normal, index);
}

static double geometry(uint32_t operation, Value a, Value b, Value c, uint64_t index)
{
    switch (operation) {
    case GLSL(Length): return sqrt(dot(a, a));
    case GLSL(Distance): return distance(a, b);
    case GLSL(Cross): return cross(a, b, index);
    case GLSL(Normalize): return float_lane(a, index) / sqrt(dot(a, a));
    case GLSL(FaceForward): return dot(c, b) < 0 ? float_lane(a, index) : -float_lane(a, index);
    case GLSL(Reflect): return float_lane(a, index) - 2 * dot(b, a) * float_lane(b, index);
    default: return refract(a, b, float_lane(c, 0), index);
    }
}

void run_geometry(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value result = result_of(machine, step);
        Value a = operand(machine, step, ARGUMENT_1), b = operand(machine, step, ARGUMENT_2);
        Value c = operand(machine, step, ARGUMENT_3);
        Doubt doubt = doubt_of(a) | doubt_of(b) | doubt_of(c);
        for (uint64_t i = 0; i < step->result->shape->cells; i++)
            set_float_lane(result, i, geometry(step->operation, a, b, c, i), doubt);
    }
}

/* The determinant of a matrix without one row and column, signed as a cofactor. What is left is
 * padded with the identity to three by three. */
static double cofactor(Value matrix, uint32_t column, uint32_t row)
{
    uint32_t size = (uint32_t)MIN(matrix.shape->count, LARGEST_MATRIX);
    double m[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, determinant = 0;

    for (uint32_t c = 0; c + 1 < size; c++)
        for (uint32_t r = 0; r + 1 < size; r++)
            m[c][r] = float_lane(matrix, (c + (c >= column)) * size + r + (r >= row));
    for (uint32_t c = 0; c < 3; c++) {
        const double *next = m[(c + 1) % 3], *last = m[(c + 2) % 3];
        determinant += m[c][0] * (next[1] * last[2] - last[1] * next[2]);
    }
    return (column + row) % 2 ? -determinant : determinant;
}

static double determinant_of(Value matrix)
{
    double sum = 0;

    for (uint32_t row = 0; row < matrix.shape->count; row++)
        sum += float_lane(matrix, row) * cofactor(matrix, 0, row);
    return sum;
}

void run_determinant(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value result = result_of(machine, step);
        Value matrix = operand(machine, step, ARGUMENT_1);
        set_float_lane(result, 0, determinant_of(matrix), doubt_of(matrix));
    }
}

void run_inverse(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value result = result_of(machine, step);
        Value matrix = operand(machine, step, ARGUMENT_1);
        uint32_t size = (uint32_t)matrix.shape->count;
        double determinant = determinant_of(matrix);
        Doubt doubt = doubt_of(matrix) | (determinant == 0);
        for (uint32_t i = 0; i < size * size; i++)
            set_float_lane(result, i, cofactor(matrix, i % size, i / size) / determinant, doubt);
    }
}
