/* The type of text where none is declared: in Dynamic, in JSON, and for a bare parameter. */
#include "chudf/base/limits.h"
#include "chudf/base/time_text.h"
#include "chudf/text/node.h"
#include "chudf/text/scalar.h"
#include "chudf/types/parse.h"

static Status infer(Node node, TextStyle style, int depth, const Type **type);

static Status named(const char *name, const Type **type) {
    *type = type_find_interned(slice_of(name));
    return *type ? OK : type_parse(slice_of(name), type);
}

static bool is(const Type *type, const char *name) { return strcmp(type->name, name) == 0; }

static bool parse_integer(Slice word, Numeral *numeral) {
    enum { MOST_DIGITS = 80 };
    return numeral_parse(word, numeral) && slice_end(numeral->whole) == slice_end(word) &&
           numeral->whole.size <= MOST_DIGITS && !slice_is(word, "-0");
}

static Status infer_word(Slice word, const Type **type) {
    static const char *const INTEGERS[] = {"Int64",   "UInt64", "Int128",
                                           "UInt128", "Int256", "UInt256"};
    Numeral numeral;
    uint8_t bytes[32];
    if (slice_is_any_case(word, "true") || slice_is_any_case(word, "false"))
        return named("Bool", type);
    if (!text_is_number(word))
        return FAIL(FAIL_INPUT, "%.*s is not a literal; put text in single quotes",
                    SLICE_ARGS(word));
    if (!parse_integer(word, &numeral))
        return named("Float64", type);
    for (size_t i = 0; i < COUNT_OF(INTEGERS); i++)
        if (numeral_to_integer(&numeral, 0, (size_t)8 << i / 2, i % 2 == 0, bytes) == INTEGER_FITS)
            return named(INTEGERS[i], type);
    return named("Int256", type); /* Reading it says that the number does not fit. */
}

/* Like ClickHouse, takes a date for one, but only if it would be written the same way. */
static Status infer_text(Slice text, const Type **type) {
    enum { MOMENT_SIZE = sizeof "2000-01-01 00:00:00" - 1, MOST_SCALE = 9 };
    Moment moment;
    if (text.size > MOMENT_SIZE + 1 + MOST_SCALE || moment_parse(text, &moment) ||
        moment.has_offset)
        return named("String", type);
    TRY(text.size > MOMENT_SIZE ? type_datetime64(text.size - MOMENT_SIZE - 1, slice_of(""), type)
                                : named(text.size == DATE_TEXT_SIZE ? "Date" : "DateTime", type));
    Buffer value = {0};
    ScalarText again;
    bool is_same = scalar_read(*type, text, false, &value) == OK &&
                   scalar_write(*type, &(Cursor){value.data}, false, &again) == OK &&
                   slice_equals(again.text, text);
    buffer_free(&value);
    return is_same ? OK : named("String", type);
}

/* What the values in a container have in common. */
typedef struct Common {
    const Type *first; /* Of the first that is not NULL. */
    bool has_null;
    bool differ;
    bool has_string;
    bool has_other_than_text;
    bool has_other_than_double;
} Common;

/* Text writes the float 1.0 as 1, so integers that a Float64 holds exactly join the floats. */
static bool may_be_double(Node node, const Type *type) {
    Numeral numeral;
    uint64_t magnitude;
    return is(type, "Float64") ||
           (is(type, "Int64") && parse_integer(node.text, &numeral) &&
            scan_uint64(numeral.whole.data, slice_end(numeral.whole), &magnitude) &&
            magnitude <= (uint64_t)1 << 53);
}

static Status add_value(Common *common, Node node, TextStyle style, int depth) {
    if (node_is(node, LITERAL_NULL)) {
        common->has_null = true;
        return OK;
    }
    const Type *type;
    TRY(infer(node, style, depth, &type));
    common->first = common->first ? common->first : type;
    common->differ |= type != common->first;
    common->has_string |= type->kind == TYPE_STRING;
    common->has_other_than_text |= !node_is(node, LITERAL_STRING);
    common->has_other_than_double |= !may_be_double(node, type);
    return OK;
}

static Status common_type(const Common *common, const Type **type) {
    /* Beside other text, what looks like a date is text too. */
    bool is_text = common->has_string && !common->has_other_than_text;
    *type = common->first;
    if (!common->first)
        TRY(named("Nothing", type));
    else if (common->differ)
        TRY(named(is_text                         ? "String"
                  : common->has_other_than_double ? "Dynamic"
                                                  : "Float64",
                  type));
    if (!common->has_null)
        return OK;
    /* A Dynamic holds both a container and NULL. */
    return !common->first || type_is_scalar(*type) ? type_nullable(*type, type)
                                                   : named("Dynamic", type);
}

static Status infer_tuple(Node node, TextStyle style, int depth, const Type **type) {
    FieldList elements = {0};
    Status status = OK;
    Node item = node_child(node);
    for (size_t i = 0; status == OK && i < node.count; i++, item = node_sibling(item))
        if ((status = infer(item, style, depth, type)) == OK)
            field_list_add(&elements, NULL, *type);
    if (status == OK)
        status = type_tuple(&elements, type);
    field_list_free(&elements);
    return status;
}

static Status infer_collection(Node node, TextStyle style, int depth, const Type **type) {
    Common sides[2] = {0};
    const Type *key, *value;
    Node item = node_child(node);
    for (size_t i = 0; i < node.count; i++, item = node_sibling(item))
        TRY(add_value(&sides[node.kind == LITERAL_ARRAY || i % 2], item, style, depth));
    TRY(common_type(&sides[1], &value));
    if (node.kind == LITERAL_ARRAY)
        return type_array(value, type);
    TRY(common_type(&sides[0], &key));
    return type_map(key, value, type);
}

static Status check_nesting(Node node, int depth) {
    if (depth > MAX_NESTING)
        return refuse_deep_value();
    Node item = node;
    for (size_t i = 0; i < node.count; i++) {
        item = i ? node_sibling(item) : node_child(node);
        TRY(check_nesting(item, depth + 1));
    }
    return OK;
}

static Status infer(Node node, TextStyle style, int depth, const Type **type) {
    *type = node.cast;
    if (node.cast)
        return depth ? named("Dynamic", type) : OK;
    switch (node.kind) {
    case LITERAL_NULL:
        return named("Nullable(Nothing)", type);
    case LITERAL_WORD:
        return infer_word(node.text, type);
    case LITERAL_STRING:
        return style == STYLE_LITERAL ? named("String", type) : infer_text(node.text, type);
    case LITERAL_TUPLE:
        return infer_tuple(node, style, depth + 1, type);
    default:
        return node.kind == LITERAL_MAP && style == STYLE_JSON
                   ? named("JSON", type)
                   : infer_collection(node, style, depth + 1, type);
    }
}

Status node_infer_type(Node node, TextStyle style, const Type **type) {
    TRY(check_nesting(node, 0));
    return infer(node, style, 0, type);
}
