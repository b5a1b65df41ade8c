#include "chudf/types/binary.h"

#include "chudf/base/limits.h"
#include "chudf/base/memory.h"
#include "chudf/types/construct.h"

#include <inttypes.h>
#include <stdlib.h>

/* What one type's parameters allocate, so that one place frees it. */
typedef struct Parts {
    FieldList fields;
    LabelList labels;
    JsonParts json;
    char *function;
} Parts;

/* The latest types seen, by their first byte. A stream repeats a few types over and over, and no
 * encoding is a prefix of another, so comparing bytes replaces parsing. */
enum { CODES = 64, RECENT_PER_CODE = 4 };
static const Type *recent[CODES][RECENT_PER_CODE];

static Status read_type(Reader *reader, int depth, const Type **type);

static Status read_name(Reader *reader, char **name) {
    Slice text;
    TRY(reader_string(reader, &text));
    if (text.size == 0 || memchr(text.data, '\0', text.size))
        return FAIL(FAIL_INPUT, "a name in a type is empty or holds a NUL");
    *name = slice_copy(text);
    return OK;
}

static Status read_fields(Reader *reader, int depth, bool named, bool typed, FieldList *fields) {
    uint64_t count;
    TRY(reader_leb128(reader, &count));
    for (uint64_t i = 0; i < count; i++) {
        char *name = NULL;
        if (named)
            TRY(read_name(reader, &name));
        field_list_add(fields, name, NULL);
        if (typed)
            TRY(read_type(reader, depth, &fields->items[i].type));
    }
    return OK;
}

static Status read_enum(Reader *reader, size_t width, LabelList *labels, const Type **type) {
    uint64_t count;
    TRY(reader_leb128(reader, &count));
    for (uint64_t i = 0; i < count; i++) {
        Slice text;
        TRY(reader_string(reader, &text));
        label_list_add(labels, text, 0);
        TRY(reader_skip(reader, width));
        labels->items[i].number = (int)load_signed(reader->at - width, width);
    }
    return type_enum(width, labels, type);
}

static Status read_json(Reader *reader, int depth, JsonParts *json, const Type **type) {
    uint8_t version;
    TRY(reader_byte(reader, &version));
    if (version != 0)
        return FAIL(FAIL_INPUT, "unknown version %d of the JSON type", version);
    TRY(reader_leb128(reader, &json->max_paths));
    TRY(reader_integer(reader, 1, &json->max_types));
    TRY(read_fields(reader, depth, true, true, &json->paths));
    TRY(read_fields(reader, depth, true, false, &json->skipped_paths));
    TRY(read_fields(reader, depth, true, false, &json->skipped_patterns));
    return type_json(json, type);
}

static Status read_simple_aggregate(Reader *reader, int depth, Parts *parts, const Type **type) {
    uint64_t count, field_code, number;
    TRY(read_name(reader, &parts->function));
    TRY(reader_leb128(reader, &count));
    for (uint64_t i = 0; i < count; i++) {
        TRY(reader_integer(reader, 1, &field_code));
        if (field_code != 1)
            return FAIL(FAIL_INPUT,
                        "SimpleAggregateFunction has a parameter that is not a whole number");
        TRY(reader_leb128(reader, &number));
        field_list_add(&parts->fields, text_format("%" PRIu64, number), NULL);
    }
    const Type *inner;
    TRY(reader_leb128(reader, &count));
    if (count != 1)
        return FAIL(FAIL_INPUT, "SimpleAggregateFunction has %" PRIu64 " argument types", count);
    TRY(read_type(reader, depth, &inner));
    return type_simple_aggregate(parts->function, &parts->fields, inner, type);
}

static Status read_container(Reader *reader, uint8_t code, int depth, const Type **type) {
    const Type *inner, *value;
    uint64_t dimension, stride;
    TRY(read_type(reader, depth, &inner));
    switch (code) {
    case CODE_ARRAY:
        return type_array(inner, type);
    case CODE_NULLABLE:
        return type_nullable(inner, type);
    case CODE_LOW_CARDINALITY:
        return type_low_cardinality(inner, type);
    case CODE_MAP:
        TRY(read_type(reader, depth, &value));
        return type_map(inner, value, type);
    default:
        TRY(reader_leb128(reader, &dimension));
        stride = dimension;
        if (code == CODE_QBIT_STRIDED)
            TRY(reader_leb128(reader, &stride));
        return type_qbit(inner, dimension, stride, type);
    }
}

static Status read_scalar(Reader *reader, uint8_t code, const Type **type) {
    uint64_t first, second;
    Slice text = {0};
    switch (code) {
    case CODE_DATETIME_ZONED:
        TRY(reader_string(reader, &text));
        return type_datetime(text, type);
    case CODE_DATETIME64:
    case CODE_DATETIME64_ZONED:
        TRY(reader_integer(reader, 1, &first));
        if (code == CODE_DATETIME64_ZONED)
            TRY(reader_string(reader, &text));
        return type_datetime64(first, text, type);
    case CODE_TIME64:
        TRY(reader_integer(reader, 1, &first));
        return type_time64(first, type);
    case CODE_FIXED_STRING:
        TRY(reader_leb128(reader, &first));
        return type_fixed_string(first, type);
    case CODE_DECIMAL32:
    case CODE_DECIMAL64:
    case CODE_DECIMAL128:
    case CODE_DECIMAL256:
        TRY(reader_integer(reader, 1, &first));
        TRY(reader_integer(reader, 1, &second));
        TRY(type_decimal(first, second, type));
        if ((*type)->encoding.data[0] != code)
            return FAIL(FAIL_INPUT, "%s is stored in an unusual width; CAST it", (*type)->name);
        return OK;
    case CODE_DYNAMIC:
        TRY(reader_integer(reader, 1, &first));
        return type_dynamic(first, type);
    case CODE_INTERVAL:
        TRY(reader_integer(reader, 1, &first));
        *type = type_interval((uint8_t)first);
        return *type ? OK : FAIL(FAIL_INPUT, "unknown Interval unit %" PRIu64, first);
    case CODE_CUSTOM:
        TRY(reader_string(reader, &text));
        *type = type_named(text);
        return *type ? OK : FAIL(FAIL_INPUT, "unknown type %.*s", SLICE_ARGS(text));
    case CODE_AGGREGATE_FUNCTION:
        return refuse_aggregate_function();
    default:
        *type = type_with_code(code);
        return *type ? OK : FAIL(FAIL_INPUT, "unknown type code 0x%02x", code);
    }
}

static Status read_parameters(Reader *reader, uint8_t code, int depth, Parts *parts,
                              const Type **type) {
    switch (code) {
    case CODE_ENUM8:
    case CODE_ENUM16:
        return read_enum(reader, code == CODE_ENUM8 ? 1 : 2, &parts->labels, type);
    case CODE_TUPLE:
    case CODE_NAMED_TUPLE:
        TRY(read_fields(reader, depth, code == CODE_NAMED_TUPLE, true, &parts->fields));
        return type_tuple(&parts->fields, type);
    case CODE_NESTED:
        TRY(read_fields(reader, depth, true, true, &parts->fields));
        return type_nested(&parts->fields, type);
    case CODE_VARIANT:
        TRY(read_fields(reader, depth, false, true, &parts->fields));
        return type_variant(&parts->fields, type);
    case CODE_JSON:
        return read_json(reader, depth, &parts->json, type);
    case CODE_SIMPLE_AGGREGATE:
        return read_simple_aggregate(reader, depth, parts, type);
    case CODE_ARRAY:
    case CODE_NULLABLE:
    case CODE_LOW_CARDINALITY:
    case CODE_MAP:
    case CODE_QBIT:
    case CODE_QBIT_STRIDED:
        return read_container(reader, code, depth, type);
    default:
        return read_scalar(reader, code, type);
    }
}

static Status read_type(Reader *reader, int depth, const Type **type) {
    if (depth > MAX_NESTING)
        return FAIL(FAIL_INPUT, "the type's nesting is over the limit of %d", MAX_NESTING);
    uint8_t code;
    TRY(reader_byte(reader, &code));
    Parts parts = {0};
    Status status = read_parameters(reader, code, depth + 1, &parts, type);
    field_list_free(&parts.fields);
    label_list_free(&parts.labels);
    json_parts_free(&parts.json);
    free(parts.function);
    return status == FAIL_USAGE ? FAIL_INPUT : status;
}

/* Stops at the first difference, so it never reads past a whole encoding in `bytes`. */
static const Type *find_recent(const uint8_t *bytes, size_t available) {
    const Type *const *candidates = recent[bytes[0] % CODES];
    for (size_t i = 0; i < RECENT_PER_CODE && candidates[i]; i++) {
        Slice encoding = candidates[i]->encoding;
        size_t same = 0;
        while (same < encoding.size && same < available && bytes[same] == encoding.data[same])
            same++;
        if (same == encoding.size)
            return candidates[i];
    }
    return NULL;
}

Status type_read_binary(Reader *reader, const Type **type) {
    TRY(reader_need(reader, 1));
    *type = find_recent(reader->at, reader_available(reader));
    if (*type) {
        reader->at += (*type)->encoding.size;
        return OK;
    }
    const Type **candidates = recent[*reader->at % CODES];
    TRY(read_type(reader, 0, type));
    for (size_t i = RECENT_PER_CODE - 1; i > 0; i--)
        candidates[i] = candidates[i - 1];
    candidates[0] = *type;
    return OK;
}

const Type *type_take_binary(Cursor *at) {
    const Type *type = NULL;
    Reader reader = reader_from_validated(*at);
    if (type_read_binary(&reader, &type) != OK)
        abort();
    *at = reader.at;
    return type;
}

void type_forget_encodings(void) { memset((void *)recent, 0, sizeof recent); }
