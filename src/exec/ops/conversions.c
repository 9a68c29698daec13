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
static Cell integer_to_float(uint64_t size, bool is_negative, uint32_t width)
{
    double number = width == 32 ? (float)size : (double)size;

    return (Cell){encode_float(is_negative ? -number : number, width)};
}

static Cell convert(uint32_t operation, Value from, uint64_t index, uint32_t width)
{
    uint64_t bits = lane(from, index).bits;
    int64_t number = signed_lane(from, index);

    switch (operation) {
    case OpConvertFToU: return float_to_integer(float_lane(from, index), width, false);
    case OpConvertFToS: return float_to_integer(float_lane(from, index), width, true);
    case OpConvertUToF: return integer_to_float(bits, false, width);
    case OpConvertSToF:
        return integer_to_float(number < 0 ? -(uint64_t)number : bits, number < 0, width);
    case OpSConvert: return (Cell){(uint64_t)number};
    case OpFConvert: return (Cell){encode_float(float_lane(from, index), width)};
    default: return (Cell){bits};
    }
}

/* Only a device address is a number. */
static bool points_into_variable(Value value)
{
    return value.shape->scalar.kind == SCALAR_POINTER && value.cells->space != DEVICE_SPACE;
}

void run_convert(Machine *machine, const Step *step)
{
    Value from = operand(machine, step, 0);

    if (points_into_variable(from))
        run_unsupported(machine, step);
    for (uint64_t i = 0; i < step->result.shape->cells; i++) {
        Cell cell = convert(step->operation, from, i, step->result.shape->scalar.width);
        set_lane(step->result, i, cell.bits, cell.is_undefined || lane(from, i).is_undefined);
    }
}

/* Which NaN arithmetic gives is not specified, and so neither are its bits. */
static bool has_unspecified_bits(Cell cell, Scalar scalar)
{
    return cell.is_undefined ||
           (scalar.kind == SCALAR_FLOAT && cell.bits == encode_float(NAN, scalar.width));
}

void run_bitcast(Machine *machine, const Step *step)
{
    Value from = operand(machine, step, 0);
    Scalar source = from.shape->scalar, target = step->result.shape->scalar;
    uint32_t source_bytes = source.width / 8, target_bytes = target.width / 8;

    if (source.kind == target.kind && source.width == target.width) {
        copy_value(step->result, from);
        return;
    }
    if (points_into_variable(from) || source_bytes == 0) {
        run_unsupported(machine, step);
        return;
    }
    for (uint64_t i = 0; i < step->result.shape->cells; i++) {
        uint64_t bits = 0;
        bool is_undefined = false;
        for (uint32_t byte = 0; byte < target_bytes; byte++) {
            uint64_t position = i * target_bytes + byte;
            Cell cell = lane(from, position / source_bytes);
            bits |= part_of(cell.bits, (uint8_t)(position % source_bytes)) << 8 * byte;
            is_undefined |= has_unspecified_bits(cell, source);
        }
        set_lane(step->result, i, bits, is_undefined);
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
    Value from = operand(machine, step, 0);
    uint32_t width = from.shape->cells == 4 ? 8 : 16;
    double least = is_signed_norm(step->operation) ? -1 : 0;
    bool is_undefined = has_undefined(from);
    uint64_t packed = 0;

    for (uint32_t i = 0; i < 32 / width; i++) {
        double number = float_lane(from, i);
        double scaled = fmin(fmax(number, least), 1) * norm_scale(step->operation, width);
        uint64_t field = step->operation == GLSL(PackHalf2x16)
                             ? encode_float(number, 16)
                             : (uint64_t)llrint(round_float(scaled, 32));
        packed |= low_bits(field, width) << i * width;
        is_undefined |= isnan(number);
    }
    set_lane(step->result, 0, packed, is_undefined);
}

void run_unpack(Machine *machine, const Step *step)
{
    Cell packed = *operand(machine, step, 0).cells;
    uint32_t width = step->result.shape->cells == 4 ? 8 : 16;

    for (uint32_t i = 0; i < 32 / width; i++) {
        uint64_t field = low_bits(packed.bits >> i * width, width);
        double units =
            is_signed_norm(step->operation) ? (double)as_signed(field, width) : (double)field;
        double number = step->operation == GLSL(UnpackHalf2x16)
                            ? decode_float(field, 16)
                            : fmax(units / norm_scale(step->operation, width), -1);
        set_float_lane(step->result, i, number, packed.is_undefined);
    }
}
