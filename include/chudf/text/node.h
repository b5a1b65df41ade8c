/* A part of parsed text, whose meaning depends on the type that it is read as. These are shared by
 * the files that make up text/read.h. Readers fail with any status, and leave a part of a value. */
#pragma once

#include "chudf/text/write.h"
#include "chudf/types/literal.h"

typedef struct Node {
    LiteralKind kind;
    Slice text;       /* Of a word or a string. */
    size_t count;     /* Of its children, two for each entry of a map. */
    const Type *cast; /* The T of a trailing ::T, or NULL. */
    const Literal *tree;
    size_t index;
} Node;

/* Past the last node, this gives NULL. */
static inline Node node_at(const Literal *tree, size_t index) {
    if (index >= literal_count(tree))
        return (Node){.tree = tree, .index = index};
    const LiteralNode *found = literal_node(tree, index);
    Node node = {.kind = found->kind, .cast = found->cast, .tree = tree, .index = index};
    if (found->kind == LITERAL_WORD || found->kind == LITERAL_STRING)
        node.text = literal_text(tree, found);
    else
        node.count = found->size;
    return node;
}

static inline Node node_of_text(Slice text) { return (Node){.kind = LITERAL_STRING, .text = text}; }

static inline Node node_child(Node node) { return node_at(node.tree, node.index + 1); }

static inline Node node_sibling(Node node) {
    return node_at(node.tree, literal_node(node.tree, node.index)->next);
}

static inline bool node_is(Node node, LiteralKind kind) { return node.kind == kind && !node.cast; }

bool nodes_equal(Node a, Node b);

/* Fails with "NODE is not a TYPE: reason". The reason may be empty, or the current message,
 * whose code then stays. */
COLD MUST_USE Status node_mismatch(Node node, const Type *type, const char *reason);

/* `style` is the one that the text was parsed in: a literal, nested in a field, or JSON. */
MUST_USE Status node_read(const Type *type, Node node, TextStyle style, Buffer *out);
MUST_USE Status node_read_member(const Type *type, Node node, TextStyle style, Buffer *out);
MUST_USE Status node_read_json(const Type *type, Node node, TextStyle style, Buffer *out);

/* The type of a node for which none is declared. */
MUST_USE Status node_infer_type(Node node, TextStyle style, const Type **type);

/* Parses text in one of those three styles. The caller frees `tree`, even after a failure. */
static inline MUST_USE Status tree_parse(Slice text, TextStyle style, Literal *tree) {
    return style == STYLE_JSON ? literal_parse_json(text, tree) : literal_parse(text, tree);
}
