/* Transposes. Slang spells one out, scalar by scalar, for each matrix that it loads. Once that is
 * an instruction, the products that use it can do without it.
 *
 *     mat2(a.x, b.x, a.y, b.y) * v    =>    transpose(mat2(a, b)) * v    =>    v * mat2(a, b) */
#include "passes/values/simplify/simplifier.h"

enum { MOST_ROWS = 4 };

static const Inst *entry_at(const Module *module, const Inst *matrix, uint32_t column, uint32_t row)
{
    return ir_operand(module, ir_operand(module, matrix, column), row);
}

static bool has_own_scalar_columns(const Simplifier *simplifier, const Inst *matrix, uint32_t rows)
{
    for (uint32_t i = 0; i < matrix->count; i++) {
        const Inst *column = ir_operand(simplifier->module, matrix, i);
        if (column->opcode != OpCompositeConstruct || column->count != rows ||
            !has_one_user(simplifier, column))
            return false;
    }
    return true;
}

/* Whether the row is the first lanes of one vector, in order. */
static bool row_is_a_vector(const Module *module, const Inst *matrix, uint32_t row)
{
    const Inst *first = entry_at(module, matrix, 0, row);

    for (uint32_t column = 0; column < matrix->count; column++)
        if (!extracts_sibling(entry_at(module, matrix, column, row), first, column))
            return false;
    return type_is(extract_parent_type(module, first), T_VECTOR);
}

static Inst *transposed_type(Module *module, const Inst *matrix)
{
    uint32_t rows = type_lanes(module, type_element(module, matrix, 0));
    const Inst *row = ir_type_vector(module, type_scalar(module, matrix),
                                     (uint32_t)type_element_count(module, matrix));

    return ir_intern(module, OpTypeMatrix, NULL, WORDS(row->id, rows));
}

/* The vector that a row's first entry comes from, cut to the row's type. */
static Inst *emit_row(Simplifier *simplifier, Cursor *cursor, const Inst *first, Inst *type)
{
    Module *module = simplifier->module;
    Inst *vector = extract_source(module, first);

    if (extract_path(first).count > 1)
        vector =
            simplifier_emit(simplifier, cursor, OpCompositeExtract,
                            extract_parent_type(module, first), extract_parent_operands(first));
    if (vector->type == type)
        return vector;
    const uint32_t words[] = {vector->id, vector->id, 0, 1, 2, 3};
    return simplifier_emit(simplifier, cursor, OpVectorShuffle, type,
                           (Words){words, VECTOR_SHUFFLE_COMPONENTS + type_lanes(module, type)});
}

bool simplify_matrix(Simplifier *simplifier, Inst *matrix)
{
    Module *module = simplifier->module;
    uint32_t rows = type_lanes(module, type_element(module, matrix->type, 0));
    Id vectors[MOST_ROWS];

    if (rows > MOST_ROWS || matrix->count > MOST_ROWS ||
        !has_own_scalar_columns(simplifier, matrix, rows))
        return false;
    for (uint32_t row = 0; row < rows; row++)
        if (!row_is_a_vector(module, matrix, row))
            return false;

    Cursor cursor = ir_before(module, matrix);
    Inst *type = transposed_type(module, matrix->type), *row_type = type_element(module, type, 0);
    for (uint32_t row = 0; row < rows; row++)
        vectors[row] =
            emit_row(simplifier, &cursor, entry_at(module, matrix, 0, row), row_type)->id;
    const Inst *flipped =
        simplifier_emit(simplifier, &cursor, OpCompositeConstruct, type, (Words){vectors, rows});
    return simplifier_rewrite(simplifier, matrix, OpTranspose, WORDS(flipped->id));
}

/* The transpose of M times v is v times M, and the other way round. */
bool simplify_matrix_by_vector(Simplifier *simplifier, Inst *product)
{
    bool matrix_is_first = product->opcode == OpMatrixTimesVector;
    const Inst *matrix =
        ir_operand(simplifier->module, product,
                   matrix_is_first ? MATRIX_TIMES_VECTOR_MATRIX : VECTOR_TIMES_MATRIX_MATRIX);

    /* A device may sum the two in different orders. */
    if (matrix->opcode != OpTranspose || simplifier->keeps_invariance)
        return false;
    if (matrix_is_first)
        return simplifier_rewrite(
            simplifier, product, OpVectorTimesMatrix,
            WORDS(product->words[MATRIX_TIMES_VECTOR_VECTOR], matrix->words[TRANSPOSE_MATRIX]));
    return simplifier_rewrite(
        simplifier, product, OpMatrixTimesVector,
        WORDS(matrix->words[TRANSPOSE_MATRIX], product->words[VECTOR_TIMES_MATRIX_VECTOR]));
}

/* The product of two transposes is the transpose of the reverse product. */
bool simplify_matrix_by_matrix(Simplifier *simplifier, Inst *product)
{
    Module *module = simplifier->module;
    const Inst *left = ir_operand(module, product, MATRIX_TIMES_MATRIX_LEFT_MATRIX);
    const Inst *right = ir_operand(module, product, MATRIX_TIMES_MATRIX_RIGHT_MATRIX);

    if (left->opcode != OpTranspose || right->opcode != OpTranspose ||
        ir_is_decorated(module, product) ||
        !(has_one_user(simplifier, left) || has_one_user(simplifier, right)))
        return false;
    Cursor cursor = ir_before(module, product);
    const Inst *reversed = simplifier_emit(
        simplifier, &cursor, OpMatrixTimesMatrix, transposed_type(module, product->type),
        WORDS(right->words[TRANSPOSE_MATRIX], left->words[TRANSPOSE_MATRIX]));
    return simplifier_rewrite(simplifier, product, OpTranspose, WORDS(reversed->id));
}
