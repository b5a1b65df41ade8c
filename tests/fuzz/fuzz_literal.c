#include "fuzz.h"

#include "chudf/base/scanner.h"
#include "chudf/types/literal.h"

/* Returns the index that follows the node and all below it. */
static size_t check_node(const Literal *literal, size_t index) {
    REQUIRE(index < literal->nodes.size / sizeof(LiteralNode));
    const LiteralNode *node = literal_node(literal, index++);
    if (node->cast)
        check_spellings(node->cast);
    if (node->kind == LITERAL_WORD || node->kind == LITERAL_STRING) {
        REQUIRE(node->offset + node->size <= literal->text.size);
        return index;
    }
    REQUIRE(node->kind != LITERAL_MAP || node->size % 2 == 0);
    for (size_t i = 0; i < node->size; i++)
        index = check_node(literal, index);
    return index;
}

static void check_quoting(Slice input) {
    Buffer quoted = {0};
    Literal literal = {0};
    put_quoted(&quoted, input, '\'');
    REQUIRE(literal_parse(buffer_slice(&quoted), &literal) == OK);
    REQUIRE(slice_equals(literal_text(&literal, literal_node(&literal, 0)), input));
    literal_free(&literal);
    buffer_free(&quoted);
}

static void fuzz(Slice input) {
    Literal literal = {0};
    if (accepted(literal_parse(input, &literal), FAIL_USAGE))
        REQUIRE(check_node(&literal, 0) * sizeof(LiteralNode) == literal.nodes.size);
    literal_free(&literal);
    check_quoting(input);
}
