/* Float operations, one lane at a time. Outside its domain a function gives an undefined value. */
#include <math.h>

#include "exec/machine.h"

#define RADIANS_PER_DEGREE 0.017453292519943295

/* Both ignore a NaN, and take -0 to be less than +0. */
double float_minimum(double x, double y)
{
    return isnan(x) || y < x || (y == x && signbit(y)) ? y : x;
}

double float_maximum(double x, double y)
{
    return -float_minimum(-x, -y);
}

static bool is_in_domain(uint32_t operation, double x, double y, double z)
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
    double rounded = round_float(x, 16);

    return fabs(rounded) < 0x1p-14 ? copysign(0, x) : rounded;
}

static double blend(double x, double y, double weight, uint32_t width)
{
    return round_float(x * round_float(1 - weight, width), width) + round_float(y * weight, width);
}

static double smooth_step(double from, double to, double x)
{
    double t = fmin(fmax((x - from) / (to - from), 0), 1);

    return t * t * (3 - 2 * t);
}

static double arithmetic(uint32_t operation, double x, double y, double z, uint32_t width)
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
    case GLSL(Fma): return width == 32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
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
    case GLSL(FMix): return blend(x, y, z, width);
    case GLSL(Step): return y < x ? 0 : 1;
    case GLSL(SmoothStep): return smooth_step(x, y, z);
    default: return NAN;
    }
}

/* An operand that is not there reads as a defined zero. */
void run_float(Machine *machine, const Step *step)
{
    Value first = operand(machine, step, 0), second = operand(machine, step, 1);
    Value third = operand(machine, step, 2), result = step->result;
    uint32_t operation = step->operation, width = result.shape->scalar.width;

    for (uint64_t i = 0; i < result.shape->cells; i++) {
        Cell a = lane(first, i), b = lane(second, i), c = lane(third, i);
        double x = decode_float(a.bits, width), y = decode_float(b.bits, width);
        double z = decode_float(c.bits, width);

        if (a.is_undefined || b.is_undefined || c.is_undefined || !is_in_domain(operation, x, y, z))
            result.cells[i] = UNDEFINED_CELL;
        else
            result.cells[i] = (Cell){encode_float(arithmetic(operation, x, y, z, width), width)};
    }
}

static bool test(uint32_t operation, double x, double y)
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
    Value x = operand(machine, step, 0), y = operand(machine, step, 1);

    for (uint64_t i = 0; i < step->result.shape->cells; i++)
        set_lane(step->result, i, test(step->operation, float_lane(x, i), float_lane(y, i)),
                 lane(x, i).is_undefined || lane(y, i).is_undefined);
}

/* Modf and Frexp, whose second result goes into a struct or through a pointer. */
void run_float_split(Machine *machine, const Step *step)
{
    bool has_pointer = step->operands.count > 1;
    Value x = operand(machine, step, 0), pointer = operand(machine, step, 1);
    Value first = member_of(step->result, 0);
    Value second = has_pointer ? memory_temporary(machine, pointer) : member_of(step->result, 1);

    for (uint64_t i = 0; i < x.shape->cells; i++) {
        double number = float_lane(x, i), whole;
        bool is_undefined = lane(x, i).is_undefined;
        int exponent;

        if (step->operation == GLSL(Modf) || step->operation == GLSL(ModfStruct)) {
            set_float_lane(first, i, modf(number, &whole), is_undefined);
            set_float_lane(second, i, whole, is_undefined);
        } else {
            is_undefined |= !isfinite(number);
            set_float_lane(first, i, frexp(number, &exponent), is_undefined);
            set_lane(second, i, (uint64_t)exponent, is_undefined);
        }
    }
    if (has_pointer)
        memory_store(machine, *pointer.cells, second);
}

void run_ldexp(Machine *machine, const Step *step)
{
    Value x = operand(machine, step, 0), exponent = operand(machine, step, 1);

    for (uint64_t i = 0; i < step->result.shape->cells; i++) {
        int power = (int)MAX(MIN(signed_lane(exponent, i), INT16_MAX), INT16_MIN);
        double scaled = round_float(ldexp(float_lane(x, i), power), x.shape->scalar.width);
        set_float_lane(step->result, i, scaled,
                       lane(x, i).is_undefined || lane(exponent, i).is_undefined || isinf(scaled));
    }
}
