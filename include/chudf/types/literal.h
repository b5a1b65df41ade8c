/* The syntax of ClickHouse's literals. What one means depends on the type that it is read as, so
 * numbers keep their digits here. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/base/json.h"
#include "chudf/base/limits.h"
#include "chudf/types/type.h"

typedef enum LiteralKind {
    LITERAL_NULL,
    LITERAL_WORD, /* A number, or a bare word such as true or -inf. */
    LITERAL_STRING,
    LITERAL_ARRAY,
    LITERAL_TUPLE,
    LITERAL_MAP,
} LiteralKind;

typedef struct LiteralNode {
    LiteralKind kind;
    size_t size;      /* The bytes of a word or string, or the children: two per entry of a map. */
    size_t offset;    /* Of those bytes in the Literal's `text`. */
    size_t next;      /* The index that follows the node and all below it. */
    const Type *cast; /* The T of a trailing ::T, or NULL. */
} LiteralNode;

/* Each node is followed by its children. A zeroed Literal is ready. */
typedef struct Literal {
    Buffer nodes;
    Buffer text;
} Literal;

/* Failures are FAIL_USAGE. The caller frees `literal`, even after a failure. */
MUST_USE Status literal_parse(Slice text, Literal *literal);
void literal_free(Literal *literal);

/* JSON text as such a tree, in which true and false are words and an object is a map. */
MUST_USE Status literal_parse_json(Slice text, Literal *literal);

/* What JSON in a text format may have, beyond the standard. */
#define TEXT_JSON_EXTENSIONS (JSON_NOT_FINITE | JSON_RAW_CONTROLS)

/* A Map that is written as an array of pairs takes two levels. */
#define MAX_JSON_NESTING (2 * MAX_NESTING)

/* For a scanner of `text` that has failed. */
MUST_USE Status refuse_json(const JsonScanner *json, Slice text);

/* Appends the string or key that the scanner has just read. */
MUST_USE Status put_json_string(const JsonScanner *json, Buffer *out);

MUST_USE Status refuse_deep_value(void);

static inline size_t literal_count(const Literal *literal) {
    return literal->nodes.size / sizeof(LiteralNode);
}

static inline LiteralNode *literal_node(const Literal *literal, size_t index) {
    return (LiteralNode *)(void *)literal->nodes.data + index;
}

static inline Slice literal_text(const Literal *literal, const LiteralNode *node) {
    return (Slice){buffer_slice(&literal->text).data + node->offset, node->size};
}
