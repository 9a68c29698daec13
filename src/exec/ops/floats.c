/* Float operations, one lane at a time. Outside its domain a function gives an undefined value. */
#include <math.h>

#include "exec/machine.h"

#define RADIANS_PER_DEGREE 0.017453292519943295

/* Both ignore a NaN, and take -0 to be less than +0. */
static double float_minimum(double x, double y)
{
    return isnan(x) || y < x || (y == x && signbit(y)) ? y : x;
}

static double float_maximum(double x, double y)
{
    return -float_minimum(-x, -y);
}

static ALWAYS_INLINE bool is_in_domain(uint32_t operation, double x, double y, double z)
{
    switch (operation) {
    case OpFRem:
    case OpFMod: return y != 0;
    case GLSL(Asin):
    case GLSL(Acos): return fabs(x) <= 1;
    case GLSL(Acosh): return x >= 1;
    case GLSL(Atanh): return fabs(x) < 1;
    case GLSL(Atan2): return x != 0 || y != 0;
    case GLSL(Pow): return x > 0 || (x == 0 && y > 0);
    case GLSL(Log):
    case GLSL(Log2):
    case GLSL(InverseSqrt): return x > 0;
    case GLSL(Sqrt): return x >= 0;
    case GLSL(FSign):
    case GLSL(FMin):
    case GLSL(FMax): return !isunordered(x, y);
    case GLSL(FClamp): return !isnan(x) && y <= z;
    case GLSL(NClamp): return !(y > z);
    case GLSL(SmoothStep): return x < y;
    case GLSL(Round): return fabs(x - trunc(x)) != 0.5;
    default: return true;
    }
}

static double modulo(double x, double y)
{
    double remainder = fmod(x, y);

    return remainder != 0 && signbit(remainder) != signbit(y) ? remainder + y : remainder;
}

static double quantize_to_half(double x)
{
    double rounded = round_float(x, FLOAT16);

    return fabs(rounded) < 0x1p-14 ? copysign(0, x) : rounded;
}

static double blend(double x, double y, double weight, Scalar format)
{
    return round_float(x * round_float(1 - weight, format), format) +
           round_float(y * weight, format);
}

static double smooth_step(double from, double to, double x)
{
    double t = fmin(fmax((x - from) / (to - from), 0), 1);

    return t * t * (3 - 2 * t);
}

static ALWAYS_INLINE double arithmetic(uint32_t operation, double x, double y, double z,
                                       Scalar format)
{
    switch (operation) {
    case OpFNegate: return -x;
    case OpFAdd: return x + y;
    case OpFSub: return x - y;
    case OpVectorTimesScalar:
    case OpMatrixTimesScalar:
    case OpFMul: return x * y;
    case OpFDiv: return x / y;
    case OpFRem: return fmod(x, y);
    case OpFMod: return modulo(x, y);
    case OpQuantizeToF16: return quantize_to_half(x);
    case OpFmaKHR:
    case GLSL(Fma): return format.width == 32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
    case GLSL(Round):
    case GLSL(RoundEven): return nearbyint(x);
    case GLSL(Trunc): return trunc(x);
    case GLSL(FAbs): return fabs(x);
    case GLSL(FSign): return x == 0 ? x : copysign(1, x);
    case GLSL(Floor): return floor(x);
    case GLSL(Ceil): return ceil(x);
    case GLSL(Fract): return x - floor(x);
    case GLSL(Radians): return x * RADIANS_PER_DEGREE;
    case GLSL(Degrees): return x / RADIANS_PER_DEGREE;
    case GLSL(Sin): return sin(x);
    case GLSL(Cos): return cos(x);
    case GLSL(Tan): return tan(x);
    case GLSL(Asin): return asin(x);
    case GLSL(Acos): return acos(x);
    case GLSL(Atan): return atan(x);
    case GLSL(Sinh): return sinh(x);
    case GLSL(Cosh): return cosh(x);
    case GLSL(Tanh): return tanh(x);
    case GLSL(Asinh): return asinh(x);
    case GLSL(Acosh): return acosh(x);
    case GLSL(Atanh): return atanh(x);
    case GLSL(Atan2): return atan2(x, y);
    case GLSL(Pow): return pow(x, y);
    case GLSL(Exp): return exp(x);
    case GLSL(Log): return log(x);
    case GLSL(Exp2): return exp2(x);
    case GLSL(Log2): return log2(x);
    case GLSL(Sqrt): return sqrt(x);
    case GLSL(InverseSqrt): return 1 / sqrt(x);
    case GLSL(NMin):
    case GLSL(FMin): return float_minimum(x, y);
    case GLSL(NMax):
    case GLSL(FMax): return float_maximum(x, y);
    case GLSL(NClamp):
    case GLSL(FClamp): return float_minimum(float_maximum(x, y), z);
    case GLSL(FMix): return blend(x, y, z, format);
    case GLSL(Step): return y < x ? 0 : 1;
    case GLSL(SmoothStep): return smooth_step(x, y, z);
    default: return NAN;
    }
}

double float_arithmetic(uint32_t operation, double x, double y, double z, Scalar format)
{
    return arithmetic(operation, x, y, z, format);
}

static ALWAYS_INLINE void compute(Machine *machine, const Step *step, uint32_t operation,
                                  Scalar format)
{
    Batch batch = batch_start(machine, step, true);
    Lanes first = lanes_of(operand_register(machine, step, ARGUMENT_1));
    Lanes second = lanes_of(operand_register(machine, step, ARGUMENT_2));
    Lanes third = lanes_of(operand_register(machine, step, ARGUMENT_3));
    Lanes result = lanes_of(step->result);

    for (uint64_t i = 0; i < result.count; i++) {
        for (const uint16_t *who = batch.next; who != batch.end; who++) {
            const Cell *a = lane_in(first, *who, i), *b = lane_in(second, *who, i);
            const Cell *c = lane_in(third, *who, i);
            double x = decode_float(a->bits, format), y = decode_float(b->bits, format);
            double z = third.count ? decode_float(c->bits, format) : 0;
            Doubt doubt = a->doubt | b->doubt | c->doubt | !is_in_domain(operation, x, y, z);
            *lane_in(result, *who, i) =
                cell_of(encode_float(arithmetic(operation, x, y, z, format), format), doubt);
        }
    }
    machine->trace.cost +=
        result.count * (uint64_t)(batch.end - batch.next) * (format.width < 32 ? 3 : 1);
}

/* The commonest cases get loops of their own. */
void run_float(Machine *machine, const Step *step)
{
    Scalar format = step->result->shape->scalar;

    if (format.width != 32)
        compute(machine, step, step->operation, format);
    else if (step->operation == OpFMul)
        compute(machine, step, OpFMul, FLOAT32);
    else if (step->operation == OpFAdd)
        compute(machine, step, OpFAdd, FLOAT32);
    else
        compute(machine, step, step->operation, FLOAT32);
}

bool float_test(uint32_t operation, double x, double y)
{
    switch (operation) {
    case OpIsNan: return isnan(x);
    case OpIsInf: return isinf(x);
    case OpIsFinite: return isfinite(x);
    case OpSignBitSet: return signbit(x);
    case OpOrdered: return !isunordered(x, y);
    case OpUnordered: return isunordered(x, y);
    case OpFOrdEqual: return x == y;
    case OpFUnordEqual: return !islessgreater(x, y);
    case OpLessOrGreater:
    case OpFOrdNotEqual: return islessgreater(x, y);
    case OpFUnordNotEqual: return x != y;
    case OpFOrdLessThan: return x < y;
    case OpFUnordLessThan: return !(x >= y);
    case OpFOrdGreaterThan: return x > y;
    case OpFUnordGreaterThan: return !(x <= y);
    case OpFOrdLessThanEqual: return x <= y;
    case OpFUnordLessThanEqual: return !(x > y);
    case OpFOrdGreaterThanEqual: return x >= y;
    default: return !(x < y);
    }
}

void run_float_test(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value result = result_of(machine, step);
        Value x = operand(machine, step, ARGUMENT_1), y = operand(machine, step, ARGUMENT_2);
        for (uint64_t i = 0; i < step->result->shape->cells; i++)
            set_lane(result, i, float_test(step->operation, float_lane(x, i), float_lane(y, i)),
                     lane(x, i).doubt | lane(y, i).doubt);
    }
}

/* Modf and Frexp, whose second result goes into a struct or through a pointer. */
void run_float_split(Machine *machine, const Step *step)
{
    bool has_pointer = step->operands.count > ARGUMENT_2;

    for_each_in_batch (machine, batch_start(machine, step, !has_pointer)) {
        Value result = result_of(machine, step);
        Value x = operand(machine, step, ARGUMENT_1), pointer = operand(machine, step, ARGUMENT_2);
        Value first = member_of(result, 0);
        Value second =
            has_pointer ? memory_temporary(machine, pointer.shape) : member_of(result, 1);
        for (uint64_t i = 0; i < x.shape->cells; i++) {
            double number = float_lane(x, i), whole;
            Doubt doubt = lane(x, i).doubt;
            int exponent;
            if (step->operation == GLSL(Modf) || step->operation == GLSL(ModfStruct)) {
                set_float_lane(first, i, modf(number, &whole), doubt);
                set_float_lane(second, i, whole, doubt);
            } else {
                doubt |= !isfinite(number);
                set_float_lane(first, i, frexp(number, &exponent), doubt);
                set_lane(second, i, (uint64_t)exponent, doubt);
            }
        }
        if (has_pointer)
            memory_store(machine, *pointer.cells, second, BY_ONE, step->result->origin.sources);
    }
}

void run_ldexp(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value result = result_of(machine, step);
        Value x = operand(machine, step, ARGUMENT_1), exponent = operand(machine, step, ARGUMENT_2);
        for (uint64_t i = 0; i < step->result->shape->cells; i++) {
            int power = (int)MAX(MIN(signed_lane(exponent, i), INT16_MAX), INT16_MIN);
            double scaled = round_float(ldexp(float_lane(x, i), power), x.shape->scalar);
            set_float_lane(result, i, scaled,
                           lane(x, i).doubt | lane(exponent, i).doubt | (isinf(scaled) != 0));
        }
    }
}
