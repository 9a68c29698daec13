/* The table of identities. Swapping the operands of what commutes is left to the matcher.
 * tests/unit/identities_test.c checks each row on edge values. Those for floats are exact, so there
 * is no x + 0 (wrong for -0), x * 0 or x - x (wrong for NaN), and no reassociation.
 * A select hides a poison operand that it does not choose, so it never becomes an "and" or "or". */
#include "passes/values/simplify/identities.h"

#include "base/macros.h"

#define X LEAF_X
#define Y LEAF_Y
#define P LEAF_P
#define Q LEAF_Q
#define A LEAF_A
#define B LEAF_B
#define NO LEAF_FALSE
#define YES LEAF_TRUE
#define ZERO LEAF_ZERO
#define ONE LEAF_ONE
#define ONES LEAF_ALL_ONES
#define F_ONE LEAF_FLOAT_ONE

#define NEG(a) OpSNegate, a
#define ADD(a, b) OpIAdd, a, b
#define SUB(a, b) OpISub, a, b
#define MUL(a, b) OpIMul, a, b
#define SHL(a, b) OpShiftLeftLogical, a, b
#define SHR(a, b) OpShiftRightLogical, a, b
#define SAR(a, b) OpShiftRightArithmetic, a, b
#define OR(a, b) OpBitwiseOr, a, b
#define XOR(a, b) OpBitwiseXor, a, b
#define AND(a, b) OpBitwiseAnd, a, b
#define FLIP(a) OpNot, a
#define EQ(a, b) OpIEqual, a, b
#define NE(a, b) OpINotEqual, a, b
#define NOT(a) OpLogicalNot, a
#define EITHER(a, b) OpLogicalOr, a, b
#define BOTH(a, b) OpLogicalAnd, a, b
#define SELECT(p, a, b) OpSelect, p, a, b
#define FNEG(a) OpFNegate, a
#define FABS(a) GLSL(GlslFAbs), a
#define LOG2(a) GLSL(GlslFindILsb), a
#define IS_POWER_OF_TWO(a) OpIEqual, OpBitCount, a, ONE
#define SHIFTS_FIT OpULessThan, ADD(A, B), LEAF_WIDTH

/* clang-format off */
#define INVERSES(a, b) {{OpLogicalNot, a, X, Y}, {b, X, Y}}, {{OpLogicalNot, b, X, Y}, {a, X, Y}}
#define IDEMPOTENT(f) {{GLSL(f), GLSL(f), X}, {GLSL(f), X}}
#define CLAMP(min, max, clamp, at_most)                                                            \
    {{GLSL(min), GLSL(max), X, A, B}, {GLSL(clamp), X, A, B}, {at_most, A, B}}

const Identity identities[] = {
    {{NEG(NEG(X))},                 {X}},
    {{NEG(SUB(X, Y))},              {SUB(Y, X)}},
    {{NEG(MUL(X, A))},              {MUL(X, NEG(A))}},

    {{FNEG(FNEG(X))},               {X}, .flags = IDENTITY_SKIPS_FLUSH},

    {{ADD(X, ZERO)},                {X}},
    {{ADD(ADD(X, A), B)},           {ADD(X, ADD(A, B))}},
    {{ADD(SUB(X, A), B)},           {ADD(X, SUB(B, A))}},
    {{ADD(SUB(A, X), B)},           {SUB(ADD(A, B), X)}},
    {{ADD(SUB(X, Y), Y)},           {X}},
    {{ADD(X, NEG(Y))},              {SUB(X, Y)}},
    {{ADD(MUL(X, A), X)},           {MUL(X, ADD(A, ONE))}},
    {{ADD(MUL(X, A), MUL(X, B))},   {MUL(X, ADD(A, B))}},

    {{OpFAdd, X, LEAF_FLOAT_MINUS_ZERO}, {X}, .flags = IDENTITY_SKIPS_FLUSH},
    {{OpFAdd, X, FNEG(Y)},          {OpFSub, X, Y}},

    {{SUB(X, ZERO)},                {X}},
    {{SUB(X, X)},                   {ZERO}},
    {{SUB(ZERO, X)},                {NEG(X)}},
    {{SUB(X, NEG(Y))},              {ADD(X, Y)}},
    {{SUB(ADD(X, Y), Y)},           {X}},
    {{SUB(X, SUB(X, Y))},           {Y}},
    {{SUB(X, ADD(X, Y))},           {NEG(Y)}},
    {{SUB(ADD(X, A), B)},           {ADD(X, SUB(A, B))}},
    {{SUB(SUB(X, A), B)},           {SUB(X, ADD(A, B))}},
    {{SUB(SUB(A, X), B)},           {SUB(SUB(A, B), X)}},
    {{SUB(A, ADD(X, B))},           {SUB(SUB(A, B), X)}},
    {{SUB(A, SUB(X, B))},           {SUB(ADD(A, B), X)}},
    {{SUB(A, SUB(B, X))},           {ADD(X, SUB(A, B))}},

    {{OpFSub, X, ZERO},             {X}, .flags = IDENTITY_SKIPS_FLUSH},
    {{OpFSub, LEAF_FLOAT_MINUS_ZERO, X}, {FNEG(X)}, .flags = IDENTITY_SKIPS_FLUSH},
    {{OpFSub, X, FNEG(Y)},          {OpFAdd, X, Y}},
    {{OpFSub, FNEG(X), A},          {OpFSub, FNEG(A), X}},

    {{MUL(X, ZERO)},                {ZERO}},
    {{MUL(X, ONE)},                 {X}},
    {{MUL(X, ONES)},                {NEG(X)}},
    {{MUL(MUL(X, A), B)},           {MUL(X, MUL(A, B))}},
    {{MUL(NEG(X), A)},              {MUL(X, NEG(A))}},
    {{MUL(NEG(X), NEG(Y))},         {MUL(X, Y)}},
    {{MUL(X, A)},                   {SHL(X, LOG2(A))}, {IS_POWER_OF_TWO(A)}, IDENTITY_REDUCES_STRENGTH},

    {{OpFMul, X, F_ONE},            {X}, .flags = IDENTITY_SKIPS_FLUSH},
    {{OpFMul, X, LEAF_FLOAT_MINUS_ONE}, {FNEG(X)}, .flags = IDENTITY_SKIPS_FLUSH},
    {{OpFMul, FNEG(X), FNEG(Y)},    {OpFMul, X, Y}},
    {{OpFMul, FNEG(X), A},          {OpFMul, X, FNEG(A)}},
    {{OpFMul, FABS(X), FABS(X)},    {OpFMul, X, X}},

    {{OpUDiv, X, ONE},              {X}},
    {{OpUDiv, X, A},                {SHR(X, LOG2(A))}, {IS_POWER_OF_TWO(A)}, IDENTITY_REDUCES_STRENGTH},
    {{OpSDiv, X, ONE},              {X}},

    {{OpFDiv, X, F_ONE},            {X}, .flags = IDENTITY_SKIPS_FLUSH},
    {{OpFDiv, FNEG(X), FNEG(Y)},    {OpFDiv, X, Y}},
    {{OpFDiv, FNEG(X), A},          {OpFDiv, X, FNEG(A)}},
    {{OpFDiv, A, FNEG(X)},          {OpFDiv, FNEG(A), X}},

    {{OpUMod, X, ONE},              {ZERO}},
    {{OpUMod, X, A},                {AND(X, SUB(A, ONE))}, {IS_POWER_OF_TWO(A)}, IDENTITY_REDUCES_STRENGTH},
    {{OpSRem, X, ONE},              {ZERO}},
    {{OpSMod, X, ONE},              {ZERO}},

    {{OpLogicalEqual, P, YES},      {P}},
    {{OpLogicalEqual, P, NO},       {NOT(P)}},
    {{OpLogicalEqual, P, P},        {YES}},
    {{OpLogicalEqual, NOT(P), Q},   {OpLogicalNotEqual, P, Q}},
    {{OpLogicalNotEqual, P, NO},    {P}},
    {{OpLogicalNotEqual, P, YES},   {NOT(P)}},
    {{OpLogicalNotEqual, P, P},     {NO}},
    {{OpLogicalNotEqual, NOT(P), Q}, {OpLogicalEqual, P, Q}},

    {{EITHER(P, NO)},               {P}},
    {{EITHER(P, YES)},              {YES}},
    {{EITHER(P, P)},                {P}},
    {{EITHER(P, NOT(P))},           {YES}},
    {{EITHER(P, BOTH(P, Q))},       {P}},
    {{EITHER(P, BOTH(NOT(P), Q))},  {EITHER(P, Q)}},
    {{BOTH(P, YES)},                {P}},
    {{BOTH(P, NO)},                 {NO}},
    {{BOTH(P, P)},                  {P}},
    {{BOTH(P, NOT(P))},             {NO}},
    {{BOTH(P, EITHER(P, Q))},       {P}},

    {{NOT(NOT(P))},                 {P}},
    {{NOT(OpLogicalEqual), P, Q},   {OpLogicalNotEqual, P, Q}},
    {{NOT(OpLogicalNotEqual), P, Q}, {OpLogicalEqual, P, Q}},
    {{NOT(BOTH(NOT(P), NOT(Q)))},   {EITHER(P, Q)}},
    {{NOT(EITHER(NOT(P), NOT(Q)))}, {BOTH(P, Q)}},
    INVERSES(OpIEqual, OpINotEqual),
    INVERSES(OpULessThan, OpUGreaterThanEqual),
    INVERSES(OpUGreaterThan, OpULessThanEqual),
    INVERSES(OpSLessThan, OpSGreaterThanEqual),
    INVERSES(OpSGreaterThan, OpSLessThanEqual),
    INVERSES(OpFOrdEqual, OpFUnordNotEqual),
    INVERSES(OpFOrdNotEqual, OpFUnordEqual),
    INVERSES(OpFOrdLessThan, OpFUnordGreaterThanEqual),
    INVERSES(OpFOrdGreaterThan, OpFUnordLessThanEqual),
    INVERSES(OpFOrdLessThanEqual, OpFUnordGreaterThan),
    INVERSES(OpFOrdGreaterThanEqual, OpFUnordLessThan),

    {{SELECT(P, YES, NO)},          {P}},
    {{SELECT(P, NO, YES)},          {NOT(P)}},
    {{SELECT(EQ(X, Y), X, Y)},      {Y}},
    {{SELECT(NE(X, Y), X, Y)},      {X}},

    {{EQ(X, X)},                    {YES}},
    {{EQ(ADD(X, A), B)},            {EQ(X, SUB(B, A))}},
    {{EQ(SUB(X, Y), ZERO)},         {EQ(X, Y)}},
    {{EQ(XOR(X, Y), ZERO)},         {EQ(X, Y)}},
    {{NE(X, X)},                    {NO}},
    {{NE(ADD(X, A), B)},            {NE(X, SUB(B, A))}},
    {{NE(SUB(X, Y), ZERO)},         {NE(X, Y)}},
    {{NE(XOR(X, Y), ZERO)},         {NE(X, Y)}},
    {{OpUGreaterThan, X, X},        {NO}},
    {{OpUGreaterThan, ZERO, X},     {NO}},
    {{OpSGreaterThan, X, X},        {NO}},
    {{OpUGreaterThanEqual, X, X},   {YES}},
    {{OpUGreaterThanEqual, X, ZERO}, {YES}},
    {{OpSGreaterThanEqual, X, X},   {YES}},
    {{OpULessThan, X, X},           {NO}},
    {{OpULessThan, X, ZERO},        {NO}},
    {{OpSLessThan, X, X},           {NO}},
    {{OpULessThanEqual, X, X},      {YES}},
    {{OpULessThanEqual, ZERO, X},   {YES}},
    {{OpSLessThanEqual, X, X},      {YES}},

    {{SHR(X, ZERO)},                {X}},
    {{SHR(ZERO, X)},                {ZERO}},
    {{SHR(SHR(X, A), B)},           {SHR(X, ADD(A, B))}, {SHIFTS_FIT}},
    {{SHR(SHL(X, A), A)},           {AND(X, SHR(ONES, A))}},
    {{SAR(X, ZERO)},                {X}},
    {{SAR(ZERO, X)},                {ZERO}},
    {{SAR(SAR(X, A), B)},           {SAR(X, ADD(A, B))}, {SHIFTS_FIT}},
    {{SHL(X, ZERO)},                {X}},
    {{SHL(ZERO, X)},                {ZERO}},
    {{SHL(SHL(X, A), B)},           {SHL(X, ADD(A, B))}, {SHIFTS_FIT}},
    {{SHL(SHR(X, A), A)},           {AND(X, SHL(ONES, A))}},

    {{OR(X, ZERO)},                 {X}},
    {{OR(X, ONES)},                 {ONES}},
    {{OR(X, X)},                    {X}},
    {{OR(X, FLIP(X))},              {ONES}},
    {{OR(X, AND(X, Y))},            {X}},
    {{OR(OR(X, A), B)},             {OR(X, OR(A, B))}},
    {{OR(AND(X, A), AND(X, B))},    {AND(X, OR(A, B))}},

    {{XOR(X, ZERO)},                {X}},
    {{XOR(X, ONES)},                {FLIP(X)}},
    {{XOR(X, X)},                   {ZERO}},
    {{XOR(XOR(X, Y), Y)},           {X}},
    {{XOR(XOR(X, A), B)},           {XOR(X, XOR(A, B))}},

    {{AND(X, ZERO)},                {ZERO}},
    {{AND(X, ONES)},                {X}},
    {{AND(X, X)},                   {X}},
    {{AND(X, FLIP(X))},             {ZERO}},
    {{AND(X, OR(X, Y))},            {X}},
    {{AND(AND(X, A), B)},           {AND(X, AND(A, B))}},
    {{AND(OR(X, A), B)},            {AND(X, B)}, {EQ(AND(A, B), ZERO)}},
    {{AND(SHR(X, A), B)},           {SHR(X, A)}, {EQ(AND(SHR(ONES, A), FLIP(B)), ZERO)}},

    {{FLIP(FLIP(X))},               {X}},
    {{OpBitReverse, OpBitReverse, X}, {X}},

    IDEMPOTENT(GlslTrunc),
    IDEMPOTENT(GlslFAbs),
    {{FABS(FNEG(X))},               {FABS(X)}},
    IDEMPOTENT(GlslSAbs),
    IDEMPOTENT(GlslFloor),
    IDEMPOTENT(GlslCeil),
    {{GLSL(GlslFMin), X, X},        {X}, .flags = IDENTITY_SKIPS_FLUSH},
    CLAMP(GlslFMin, GlslFMax, GlslFClamp, OpFOrdLessThan),
    {{GLSL(GlslUMin), X, X},        {X}},
    {{GLSL(GlslUMin), X, ZERO},     {ZERO}},
    CLAMP(GlslUMin, GlslUMax, GlslUClamp, OpULessThanEqual),
    {{GLSL(GlslSMin), X, X},        {X}},
    CLAMP(GlslSMin, GlslSMax, GlslSClamp, OpSLessThanEqual),
    {{GLSL(GlslFMax), X, X},        {X}, .flags = IDENTITY_SKIPS_FLUSH},
    {{GLSL(GlslUMax), X, X},        {X}},
    {{GLSL(GlslUMax), X, ZERO},     {X}},
    {{GLSL(GlslSMax), X, X},        {X}},
    {{GLSL(GlslFClamp), GLSL(GlslFClamp), X, A, B, A, B}, {GLSL(GlslFClamp), X, A, B}},
};
/* clang-format on */

const uint32_t identity_count = COUNT_OF(identities);
