/* Most conditions are linear in an input, so the first guess is to shift one by just as much as the
 * comparison missed. Then come the values that sizes, flags and counts tend to want. */
#include "verify/moves.h"

typedef enum {
    MOVE_MASK,
    MOVE_ROUND_UP,
    MOVE_WITH_SHIFT,
    MOVE_AGAINST_SHIFT,
    MOVE_DOUBLE,
    MOVE_ZERO,
    MOVE_ONE,
    MOVE_HALVE,
    MOVE_NEXT,
    MOVE_LEAP,
    MOVE_TILE,
    MOVE_NEGATE,
    MOVES,
} Move;

/* Sizes beyond this only make a run too costly. */
enum { LARGEST_SPECIALIZED = 1 << 12, TILE = 64, LEAP = 16 };

/* A knob that is itself compared comes first. Specialization is last, since its constants have to
 * agree in ways that no condition shows. */
static uint32_t rank_of(const Knob *knob, const Miss *miss)
{
    bool is_compared = knob->setting.number == miss->left || knob->setting.number == miss->right;

    return is_compared ? 0 : knob_is_specialized(knob) ? 2 : 1;
}

static bool is_suspected(const Suspects *suspects, const Knob *knob)
{
    for (uint32_t i = 0; i < suspects->count; i++)
        if (address_key(&suspects->items[i].setting.address) == address_key(&knob->setting.address))
            return true;
    return false;
}

/* Of equal rank, the one that was read last is nearest to the comparison. */
Suspects find_suspects(const Knobs *knobs, const Miss *miss)
{
    Suspects suspects = {0};

    for (uint32_t rank = 0; rank <= 2 && miss->sources; rank++) {
        for (uint32_t i = knobs->count; i-- > 0 && suspects.count < MOST_SUSPECTS;) {
            const Knob *knob = &knobs->items[i];
            if ((miss->sources & knob->source) && rank_of(knob, miss) == rank &&
                !is_suspected(&suspects, knob))
                suspects.items[suspects.count++] = *knob;
        }
    }
    return suspects;
}

void drop_suspect(Suspects *suspects, const Address *address)
{
    uint32_t kept = 0;

    vec_for_each (knob, suspects)
        if (address_key(&knob.setting.address) != address_key(address))
            suspects->items[kept++] = knob;
    suspects->count = kept;
}

static double flip_mask(double number, uint32_t mask)
{
    uint64_t bits = bits_from_number(number, INT32);

    return number_from_bits(bits & mask ? bits & ~mask : bits | mask, INT32);
}

/* NaN where the move does not apply. A specialization constant that is not itself compared tends to
 * be the size of a tile, which goes in powers of two. */
static double apply(Move move, const Knob *knob, const Miss *miss)
{
    double now = knob->setting.number, divisor = knob->divisor;
    bool is_right = now == miss->right && now != miss->left;
    bool is_tile =
        knob_is_specialized(knob) && fabs(miss->shift) > 1 && now != miss->left && !is_right;
    double shift = is_tile ? NAN : is_right ? -miss->shift : miss->shift;

    switch (move) {
    case MOVE_MASK: return miss->mask ? flip_mask(now, miss->mask) : NAN;
    case MOVE_ROUND_UP:
        return divisor > 1 && (now == 0 || (now != miss->left && !is_right))
                   ? (floor(now / divisor) + 1) * divisor
                   : NAN;
    case MOVE_WITH_SHIFT: return now + shift;
    case MOVE_AGAINST_SHIFT: return now - shift;
    case MOVE_DOUBLE: return 2 * now;
    case MOVE_ZERO: return 0;
    case MOVE_ONE: return 1;
    case MOVE_HALVE: return now / 2;
    case MOVE_NEXT: return now + 1;
    case MOVE_LEAP: return LEAP * now;
    case MOVE_TILE: return TILE;
    default: return knob->scalar.kind == SCALAR_FLOAT ? -now : NAN;
    }
}

/* As the knob would hold it, or NaN if it is not worth a run. A count goes below zero only to meet
 * a number that is there. */
static double fit(const Knob *knob, const Miss *miss, double number)
{
    if (!isfinite(number))
        return NAN;
    number = number_from_bits(bits_from_number(number, knob->scalar), knob->scalar);
    if (!isfinite(number))
        return NAN;
    if (knob->scalar.kind == SCALAR_INT && number < 0 && miss->left >= 0 &&
        (miss->right > 0 || (miss->right == 0 && !miss->has_sign)))
        return NAN;
    if (knob->scalar.kind == SCALAR_INT && knob_is_specialized(knob) &&
        fabs(number) > LARGEST_SPECIALIZED && number != miss->left && number != miss->right)
        return NAN;
    return number == knob->setting.number && knob->setting.address.offset != EVERY_OFFSET ? NAN
                                                                                          : number;
}

const Knob *next_move(const Suspects *suspects, const Miss *miss, uint32_t *cursor, double *number)
{
    while (*cursor < MOVES * suspects->count) {
        const Knob *knob = &suspects->items[*cursor % suspects->count];
        Move move = (Move)((*cursor)++ / suspects->count), earlier = 0;

        *number = fit(knob, miss, apply(move, knob, miss));
        while (earlier < move && fit(knob, miss, apply(earlier, knob, miss)) != *number)
            earlier++;
        if (earlier == move && !isnan(*number))
            return knob;
    }
    return NULL;
}

bool interpolate(const Knob *knob, const Miss *before, double tried, const Miss *after,
                 double *number)
{
    double now = knob->setting.number;
    double step = (tried - now) * before->shift / (before->shift - after->shift);

    if (before->progress != after->progress || before->shift == after->shift)
        return false;
    if (knob->scalar.kind == SCALAR_INT)
        step = copysign(ceil(fabs(step)), step);
    *number = fit(knob, before, now + step);
    return !isnan(*number) && *number != tried;
}

double vary_knob(const Knob *knob, const Lore *lore, uint64_t random)
{
    const WordVec *constants = knob->scalar.kind == SCALAR_FLOAT ? &lore->floats : &lore->integers;
    double now = knob->setting.number;

    if (knob->scalar.kind == SCALAR_BOOL)
        return now == 0;
    switch (draw(&random, knob_is_specialized(knob) ? 4 : 6)) {
    case 0: return now + 1;
    case 1: return now ? 2 * now : 2;
    case 2: return now > 1 ? floor(now / 2) : 1 - now;
    case 3: return now == 1 ? 0.5 * TILE : now + 1 + draw(&random, 4);
    case 4: return now + draw(&random, TILE);
    default: break;
    }
    return constants->count ? number_from_bits(constants->items[draw(&random, constants->count)],
                                               knob->scalar.kind == SCALAR_FLOAT ? FLOAT32 : INT32)
                            : 0;
}
