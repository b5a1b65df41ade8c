/* Reads the type JSON, whose value is a list of dotted paths. */
#include "chudf/base/limits.h"
#include "chudf/base/table.h"
#include "chudf/text/node.h"
#include "chudf/types/construct.h"
#include "chudf/types/layout.h"

typedef struct Paths {
    const Type *type;
    const Type *dynamic;
    Node whole;
    TextStyle style;
    bool is_in_literal;
    Buffer path;
    Table written;
    Buffer *out;
} Paths;

static Status add_path(Paths *paths, const Field *typed, Node value) {
    Slice path = buffer_slice(&paths->path);
    if (table_get(&paths->written, path)) {
        error_set("it has the path %.*s twice", SLICE_ARGS(path));
        return node_mismatch(paths->whole, paths->type, last_error()->message);
    }
    if (node_is(value, LITERAL_NULL) && paths->style != STYLE_LITERAL)
        return OK;
    table_put(&paths->written, path, paths);
    buffer_put_string(paths->out, path);
    size_t start = paths->out->size;
    Status status =
        node_read(typed ? typed->type : paths->dynamic, value, paths->style, paths->out);
    if (status == OK || !typed || !paths->is_in_literal || paths->style != STYLE_JSON)
        return status;
    paths->out->size = start;
    return node_read(typed->type, value, STYLE_LITERAL, paths->out); /* Its dates may be numbers. */
}

static Status add_object(Paths *paths, Node object, int depth) {
    if (depth > MAX_NESTING)
        return refuse_deep_value();
    size_t prefix = paths->path.size;
    Node key = node_child(object);
    for (size_t i = 0; i < object.count; i += 2) {
        if (!node_is(key, LITERAL_STRING) && !node_is(key, LITERAL_WORD))
            return node_mismatch(object, paths->type, "its keys must be text");
        paths->path.size = prefix;
        buffer_put_slice(&paths->path, key.text);
        const Field *typed = type_find_path(paths->type, buffer_slice(&paths->path));
        Node value = node_sibling(key);
        if (node_is(value, LITERAL_MAP) && !typed) {
            buffer_put_byte(&paths->path, '.');
            TRY(add_object(paths, value, depth + 1));
        } else {
            TRY(add_path(paths, typed, value));
        }
        key = node_sibling(value);
    }
    return OK;
}

static Status read_object(Paths *paths, Node object) {
    if (!node_is(object, LITERAL_MAP))
        return node_mismatch(paths->whole, paths->type, "it must be an object");
    TRY(type_dynamic(DEFAULT_DYNAMIC_TYPES, &paths->dynamic));
    size_t start = buffer_begin_count(paths->out);
    TRY(add_object(paths, object, 0));
    size_t count = paths->written.count;
    for (size_t i = 0; i < paths->type->child_count; i++) {
        const Field *typed = &paths->type->children[i];
        if (!table_get(&paths->written, slice_of(typed->name))) {
            buffer_put_string(paths->out, slice_of(typed->name));
            value_put_default(paths->out, typed->type);
            count++;
        }
    }
    buffer_end_count(paths->out, start, count);
    return OK;
}

Status node_read_json(const Type *type, Node node, TextStyle style, Buffer *out) {
    bool is_text = node_is(node, LITERAL_STRING) || node_is(node, LITERAL_WORD);
    Paths paths = {.type = type,
                   .whole = node,
                   .style = is_text ? STYLE_JSON : style,
                   .is_in_literal = style == STYLE_LITERAL,
                   .out = out};
    Literal tree = {0};
    Status status = is_text ? literal_parse_json(node.text, &tree) : OK;
    if (status == OK)
        status = read_object(&paths, is_text ? node_at(&tree, 0) : node);
    literal_free(&tree);
    buffer_free(&paths.path);
    table_free(&paths.written, NULL);
    return status;
}
