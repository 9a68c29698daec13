/* Between types: by value, by bits, and packed into words. */
#include <math.h>

#include "exec/machine.h"

static Cell float_to_integer(double number, uint32_t width, bool is_signed)
{
    double whole = trunc(number), limit = ldexp(1, (int)width - is_signed);

    if (!(whole >= (is_signed ? -limit : 0) && whole < limit))
        return UNDEFINED_CELL;
    return (Cell){is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole};
}

/* Going through a double would round a 64-bit integer twice. */
static double integer_to_float(uint64_t size, bool is_negative, Scalar format)
{
    double number = format.width == 32 ? (float)size : (double)size;

    return is_negative ? -number : number;
}

/* `limit` is the largest size that a float may get. */
static Cell convert(uint32_t operation, Value from, uint64_t index, Scalar to, double limit)
{
    uint64_t bits = lane(from, index).bits;
    int64_t whole = signed_lane(from, index);
    double number;

    switch (operation) {
    case OpConvertFToU: return float_to_integer(float_lane(from, index), to.width, false);
    case OpConvertFToS: return float_to_integer(float_lane(from, index), to.width, true);
    case OpSConvert: return (Cell){(uint64_t)whole};
    case OpConvertUToF: number = integer_to_float(bits, false, to); break;
    case OpConvertSToF:
        number = integer_to_float(whole < 0 ? -(uint64_t)whole : bits, whole < 0, to);
        break;
    case OpFConvert: number = float_lane(from, index); break;
    default: return (Cell){bits};
    }
    return (Cell){encode_float(fabs(number) > limit ? copysign(limit, number) : number, to)};
}

/* Only a device address is a number. */
static bool points_into_variable(Value value)
{
    return value.shape->scalar.kind == SCALAR_POINTER && value.cells->space != DEVICE_SPACE;
}

void run_convert(Machine *machine, const Step *step)
{
    Scalar to = step->result->shape->scalar;
    bool saturates =
        to.width == 8 && ir_decoration(machine->module, step->inst,
                                       DecorationSaturatedToLargestFloat8NormalConversionEXT);
    double limit = saturates ? largest_narrow_float(to) : INFINITY;

    for_each_distinct (machine, step) {
        Value from = operand(machine, step, ARGUMENT_1), result = result_of(machine, step);
        if (points_into_variable(from))
            run_unsupported(machine, step);
        for (uint64_t i = 0; i < result.shape->cells; i++) {
            Cell cell = convert(step->operation, from, i, to, limit);
            set_lane(result, i, cell.bits, cell.doubt | lane(from, i).doubt);
        }
        machine->trace.cost += result.shape->cells;
    }
}

/* Which NaN arithmetic gives is not specified, and so neither are its bits. */
static Doubt doubt_of_bits(Cell cell, Scalar scalar)
{
    return cell.doubt | (is_nan(cell.bits, scalar) && cell.bits == encode_float(NAN, scalar));
}

/* Lane `index` of a value whose lanes have another width. One width divides the other. */
static Cell regroup_bits(Value from, uint64_t index, uint32_t width)
{
    Scalar source = from.shape->scalar;
    Cell result = {0};

    for (uint32_t done = 0; done < width; done += source.width) {
        uint64_t position = index * width + done;
        Cell cell = lane(from, position / source.width);
        result.bits |= cell.bits >> position % source.width << done;
        result.doubt |= doubt_of_bits(cell, source);
    }
    return result;
}

void run_bitcast(Machine *machine, const Step *step)
{
    Register *operand_1 = operand_register(machine, step, ARGUMENT_1);
    Scalar source = operand_1->shape->scalar, target = step->result->shape->scalar;

    if (memcmp(&source, &target, sizeof source) == 0) {
        register_copy(machine, step->result, operand_1);
        return;
    }
    for_each_distinct (machine, step) {
        Value from = value_in(operand_1, machine->invocation), result = result_of(machine, step);
        if (points_into_variable(from) || source.width == 0) {
            run_unsupported(machine, step);
            return;
        }
        for (uint64_t i = 0; i < result.shape->cells; i++) {
            Cell cell = regroup_bits(from, i, target.width);
            set_lane(result, i, cell.bits, cell.doubt);
        }
    }
}

void run_bitcast_extract(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value base = operand(machine, step, BITCAST_EXTRACT_EXT_BASE),
              result = result_of(machine, step);
        Cell offset = *operand(machine, step, BITCAST_EXTRACT_EXT_OFFSET).cells;
        bool fits = offset.bits < 64 &&
                    offset.bits + result.shape->scalar.width <= base.shape->scalar.width;
        for (uint64_t i = 0; i < result.shape->cells; i++)
            set_lane(result, i, lane(base, i).bits >> offset.bits % 64,
                     doubt_of_bits(lane(base, i), base.shape->scalar) | offset.doubt | !fits);
    }
}

static bool is_signed_norm(uint32_t operation)
{
    return operation == GLSL(PackSnorm4x8) || operation == GLSL(PackSnorm2x16) ||
           operation == GLSL(UnpackSnorm4x8) || operation == GLSL(UnpackSnorm2x16);
}

/* The field that stands for 1. */
static double norm_scale(uint32_t operation, uint32_t width)
{
    return (double)low_bits(UINT64_MAX, width - is_signed_norm(operation));
}

void run_pack(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value result = result_of(machine, step);
        Value from = operand(machine, step, ARGUMENT_1);
        uint32_t width = from.shape->cells == 4 ? 8 : 16;
        double least = is_signed_norm(step->operation) ? -1 : 0;
        Doubt doubt = doubt_of(from);
        uint64_t packed = 0;
        for (uint32_t i = 0; i < 32 / width; i++) {
            double number = float_lane(from, i);
            double scaled = fmin(fmax(number, least), 1) * norm_scale(step->operation, width);
            uint64_t field = step->operation == GLSL(PackHalf2x16)
                                 ? encode_float(number, FLOAT16)
                                 : (uint64_t)llrint(round_float(scaled, FLOAT32));
            packed |= low_bits(field, width) << i * width;
            doubt |= isnan(number) != 0;
        }
        set_lane(result, 0, packed, doubt);
    }
}

void run_unpack(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value result = result_of(machine, step);
        Cell packed = *operand(machine, step, ARGUMENT_1).cells;
        uint32_t width = step->result->shape->cells == 4 ? 8 : 16;
        for (uint32_t i = 0; i < 32 / width; i++) {
            uint64_t field = low_bits(packed.bits >> i * width, width);
            double units =
                is_signed_norm(step->operation) ? (double)as_signed(field, width) : (double)field;
            double number = step->operation == GLSL(UnpackHalf2x16)
                                ? decode_float(field, FLOAT16)
                                : fmax(units / norm_scale(step->operation, width), -1);
            set_float_lane(result, i, number, packed.doubt);
        }
    }
}
