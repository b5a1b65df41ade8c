#include "chudf/text/read.h"

#include "chudf/base/scanner.h"
#include "chudf/text/node.h"
#include "chudf/text/scalar.h"
#include "chudf/types/construct.h"

static bool is_json_bool(Node node) {
    return slice_is(node.text, "true") || slice_is(node.text, "false");
}

static Status read_scalar(const Type *type, Node node, TextStyle style, Buffer *out) {
    Slice text = node.text;
    if (node_is(node, LITERAL_WORD)) {
        if (style != STYLE_JSON && type_is_string(type))
            return node_mismatch(node, type, "put text in single quotes");
        if (style == STYLE_JSON && type->kind != TYPE_BOOL && is_json_bool(node))
            return node_mismatch(node, type, "");
        /* In ['1', 1] of an Enum, the first is a label and the second a number. */
        const EnumLabel *label = type->label_count ? type_find_label_by_digits(type, text) : NULL;
        text = label ? label->text : text;
    } else if (node.kind == LITERAL_NULL && style == STYLE_JSON && type->kind == TYPE_FLOAT) {
        return node_mismatch(node, type, "JSON has null for NaN and infinity alike; use RowBinary");
    } else if (!node_is(node, LITERAL_STRING)) {
        return node_mismatch(node, type, "");
    }
    return scalar_read(type, text, style == STYLE_LITERAL, out) == OK
               ? OK
               : node_mismatch(node, type, last_error()->message);
}

static Status read_array(const Type *type, Node node, TextStyle style, Buffer *out) {
    if (!node_is(node, LITERAL_ARRAY))
        return node_mismatch(node, type, "");
    if (type->kind == TYPE_QBIT && node.count != type->dimension) {
        error_set("it has %zu elements", node.count);
        return node_mismatch(node, type, last_error()->message);
    }
    buffer_put_leb128(out, node.count);
    Node item = node_child(node);
    for (size_t i = 0; i < node.count; i++, item = node_sibling(item))
        TRY(node_read(type_child(type, 0), item, style, out));
    return OK;
}

/* As a parameter, a QBit arrives as a tuple of the bit planes that columns/qbit.c describes. */
static Status read_qbit(const Type *type, Node node, TextStyle style, Buffer *out) {
    size_t width = type_child(type, 0)->width, bits = 8 * width, groups = node.count / bits;
    if (!node_is(node, LITERAL_TUPLE) || !groups || node.count % bits || type->dimension % groups)
        return read_array(type, node, style, out);
    size_t stride = type->dimension / groups;
    const Type *plane;
    TRY(type_fixed_string((stride + 7) / 8, &plane));
    buffer_put_leb128(out, type->dimension);
    size_t start = out->size;
    buffer_put_zeros(out, type->dimension * width);
    Node item = node_child(node);
    for (size_t i = 0; i < node.count; i++, item = node_sibling(item)) {
        TRY(node_read(plane, item, style, out));
        const uint8_t *last = out->data + out->size - 1;
        size_t bit = bits - 1 - i % bits;
        uint8_t *target = out->data + start + i / bits * stride * width + bit / 8;
        for (size_t element = 0; element < stride; element++, target += width)
            *target |= (uint8_t)((*(last - element / 8) >> element % 8 & 1) << bit % 8);
        out->size -= plane->width;
    }
    return OK;
}

static bool is_sequence_of(Node node, size_t count) {
    return (node_is(node, LITERAL_ARRAY) || node_is(node, LITERAL_TUPLE)) && node.count == count;
}

static Status read_elements(const Type *type, Node node, TextStyle style, Buffer *out) {
    Node item = node_child(node);
    for (size_t i = 0; i < type->child_count; i++, item = node_sibling(item))
        TRY(node_read(type_child(type, i), item, style, out));
    return OK;
}

static COLD Status refuse_keys(const Type *type, Node node) {
    error_set("its keys must be ");
    for (size_t i = 0; i < type->child_count; i++)
        error_append("%s%s", i ? ", " : "", type->children[i].name);
    return node_mismatch(node, type, last_error()->message);
}

/* Each search starts after the key that was found last, as keys mostly come in order. */
static Status read_named_elements(const Type *type, Node node, TextStyle style, Buffer *out) {
    size_t count = type->child_count, place = 0;
    if (node.count != 2 * count)
        return refuse_keys(type, node);
    Node value = node;
    for (size_t i = 0; i < count; i++) {
        bool is_found = false;
        for (size_t tries = 0; !is_found && tries < count; tries++) {
            Node key = place++ % count ? node_sibling(value) : node_child(node);
            value = node_sibling(key);
            is_found = !key.cast && slice_is(key.text, type->children[i].name);
        }
        if (!is_found)
            return refuse_keys(type, node);
        TRY(node_read(type_child(type, i), value, style, out));
    }
    return OK;
}

static Status read_tuple(const Type *type, Node node, TextStyle style, Buffer *out) {
    if (node_is(node, LITERAL_MAP) && type_has_field_names(type))
        return read_named_elements(type, node, style, out);
    return is_sequence_of(node, type->child_count) ? read_elements(type, node, style, out)
                                                   : node_mismatch(node, type, "");
}

static Status read_pairs(const Type *type, Node node, TextStyle style, Buffer *out) {
    buffer_put_leb128(out, node.count);
    Node pair = node_child(node);
    for (size_t i = 0; i < node.count; i++, pair = node_sibling(pair))
        TRY(is_sequence_of(pair, 2) ? read_elements(type, pair, style, out)
                                    : node_mismatch(node, type, ""));
    return OK;
}

static Status read_map(const Type *type, Node node, TextStyle style, Buffer *out) {
    if (node_is(node, LITERAL_ARRAY))
        return read_pairs(type, node, style, out);
    if (!node_is(node, LITERAL_MAP))
        return node_mismatch(node, type, "");
    buffer_put_leb128(out, node.count / 2);
    Node item = node_child(node);
    for (size_t i = 0; i < node.count; i++, item = node_sibling(item))
        TRY(style == STYLE_JSON && i % 2 == 0
                ? text_read(type_child(type, 0), item.text, STYLE_BARE, out)
                : node_read(type_child(type, i % 2), item, style, out));
    return OK;
}

Status node_read(const Type *type, Node node, TextStyle style, Buffer *out) {
    if (style == STYLE_LITERAL && node.cast && node.cast == type)
        node.cast = NULL;
    bool is_null = node_is(node, LITERAL_NULL);
    switch (type->kind) {
    case TYPE_NOTHING:
        return is_null ? OK : node_mismatch(node, type, "");
    case TYPE_NULLABLE:
        buffer_put_byte(out, is_null);
        return is_null ? OK : node_read(type_child(type, 0), node, style, out);
    case TYPE_LOW_CARDINALITY:
        return node_read(type_child(type, 0), node, style, out);
    case TYPE_ARRAY:
        return read_array(type, node, style, out);
    case TYPE_QBIT:
        return read_qbit(type, node, style, out);
    case TYPE_TUPLE:
        return read_tuple(type, node, style, out);
    case TYPE_MAP:
        return read_map(type, node, style, out);
    case TYPE_VARIANT:
    case TYPE_DYNAMIC:
        return node_read_member(type, node, style, out);
    case TYPE_JSON:
        return node_read_json(type, node, style, out);
    default:
        return read_scalar(type, node, style, out);
    }
}

static Status as_input(Status status) { return status == OK ? OK : FAIL_INPUT; }

Status text_read_null(const Type *type, Buffer *out) {
    return as_input(node_read(type, (Node){.kind = LITERAL_NULL}, STYLE_NESTED, out));
}

static Status read_tree(const Type *type, Slice text, TextStyle style, Buffer *out) {
    Literal tree = {0};
    Status status = tree_parse(text, style, &tree);
    if (status == OK)
        status = node_read(type, node_at(&tree, 0), style, out);
    literal_free(&tree);
    return status;
}

static Status read_escaped(const Type *type, Slice field, Buffer *out) {
    Buffer text = {0};
    Scanner scanner = scanner_of(field);
    Status status = scanner_unescape_rest(&scanner, &text);
    if (status == OK)
        status = node_read(type, node_of_text(buffer_slice(&text)), STYLE_NESTED, out);
    buffer_free(&text);
    return status;
}

static Status read_field(const Type *type, Slice field, TextStyle style, Buffer *out) {
    const Type *held = type_without_null(type);
    if (slice_is(field, NULL_FIELD) && (style == STYLE_ESCAPED || type_has_members(held)))
        return text_read_null(type, out);
    if (type_has_members(held))
        return text_read_member(held, field, style, false, out);
    if (!type_is_scalar(held) && held->kind != TYPE_JSON)
        return read_tree(type, field, STYLE_NESTED, out);
    return style == STYLE_ESCAPED && memchr(field.data, '\\', field.size)
               ? read_escaped(type, field, out)
               : node_read(type, node_of_text(field), STYLE_NESTED, out);
}

Status text_read(const Type *type, Slice text, TextStyle style, Buffer *out) {
    return as_input((style >= STYLE_ESCAPED ? read_field : read_tree)(type, text, style, out));
}

static bool starts_with_any(Slice text, const char *bytes) {
    return text.size && byte_is_among(*text.data, bytes);
}

Status text_read_parameter(const Type *type, Slice text, Buffer *out) {
    const Type *held = type_without_null(type);
    bool is_bare = !starts_with_any(text, "'") && !slice_is(text, "NULL");
    bool is_text = type_is_string(held) || (held->kind == TYPE_JSON &&
                                            starts_with_any(slice_without(text, "{ \t\n"), "\""));
    size_t start = out->size;
    if (!is_bare || !is_text) {
        if (read_tree(type, text, STYLE_LITERAL, out) == OK)
            return OK;
        bool may_be_text = type_has_members(held) ? !starts_with_any(text, "[({") &&
                                                        !memmem(text.data, text.size, "::", 2)
                                                  : type_is_scalar(held) && !type_is_number(held);
        if (!is_bare || !may_be_text)
            return FAIL_INPUT;
    }
    out->size = start;
    return as_input(node_read(type, node_of_text(text), STYLE_LITERAL, out));
}

Status text_infer_parameter(Slice text, const Type **type) {
    Literal tree = {0};
    Status status = literal_parse(text, &tree);
    if (status == OK)
        status = node_infer_type(node_at(&tree, 0), STYLE_LITERAL, type);
    literal_free(&tree);
    if (status != OK && !starts_with_any(text, "'[({"))
        status = node_infer_type(node_of_text(text), STYLE_LITERAL, type);
    return as_input(status);
}
