#include "fuzz.h"

#include "chudf/base/limits.h"
#include "chudf/types/literal.h"

/* Returns the index of the node after this one's last descendant. */
static size_t check_node(const Literal *literal, size_t index, int depth) {
    REQUIRE(depth <= MAX_NESTING && index < literal->nodes.size / sizeof(LiteralNode));
    const LiteralNode *node = literal_node(literal, index++);
    if (node->cast)
        check_spellings(node->cast);
    if (node->kind == LITERAL_WORD || node->kind == LITERAL_STRING) {
        REQUIRE(node->offset + node->size <= literal->text.size);
    } else if (node->kind != LITERAL_NULL) {
        REQUIRE(node->kind != LITERAL_MAP || node->size % 2 == 0);
        for (size_t i = 0; i < node->size; i++)
            index = check_node(literal, index, depth + 1);
    }
    return index;
}

static void fuzz(Slice input) {
    Literal literal = {0};
    if (accepted(literal_parse(input, &literal), FAIL_USAGE))
        REQUIRE(check_node(&literal, 0, 0) * sizeof(LiteralNode) == literal.nodes.size);
    literal_free(&literal);
}
