#include "chudf/types/parse.h"

#include "chudf/base/limits.h"
#include "chudf/base/memory.h"
#include "chudf/base/scanner.h"
#include "chudf/base/suggest.h"
#include "chudf/types/aliases.h"

#include <inttypes.h>
#include <stdlib.h>

/* One family's parameter list. Its reader stops before the closing parenthesis. The lists are
 * here so that one place frees them, whichever step fails. */
typedef struct Parameters {
    Scanner *scanner;
    int depth;
    int preset; /* From the family's table row. */
    Buffer text;
    FieldList fields;
    LabelList labels;
    JsonParts json;
} Parameters;

static Status parse_type(Scanner *scanner, int depth, const Type **type);

static bool at_list_end(Scanner *scanner) {
    int next = scanner_peek(scanner);
    return next == ')' || next < 0;
}

static Status next_item(Scanner *scanner) {
    return at_list_end(scanner) || scanner_accept(scanner, ",")
               ? OK
               : scanner_expected(scanner, "',' or ')'");
}

static bool accept_keyword(Scanner *scanner, const char *keyword) {
    Scanner ahead = *scanner;
    if (!slice_is_any_case(scanner_word(&ahead), keyword))
        return false;
    *scanner = ahead;
    return true;
}

static Status read_number(Scanner *scanner, uint64_t *number) {
    int64_t value = 0;
    TRY(scanner_integer(scanner, 0, INT64_MAX, &value));
    *number = (uint64_t)value;
    return OK;
}

static Status read_string(Parameters *p) {
    p->text.size = 0;
    if (scanner_peek(p->scanner) != '\'')
        return scanner_expected(p->scanner, "text in single quotes");
    return scanner_quoted(p->scanner, &p->text);
}

/* Moves `text` into a list as a name. */
static Status add_named(FieldList *list, Buffer *text, const Type *type) {
    if (text->size == 0 || memchr(text->data, '\0', text->size))
        return FAIL(FAIL_USAGE, "a name is empty or holds a NUL");
    field_list_add(list, slice_copy(buffer_slice(text)), type);
    return OK;
}

/* The longest run of words that is an alias, such as DOUBLE PRECISION. Consumes it. */
static const char *read_alias(Scanner *scanner) {
    enum { MOST_WORDS = 4 };
    const char *family = NULL;
    Scanner ahead = *scanner;
    Buffer words = {0};
    for (int i = 0; i < MOST_WORDS; i++) {
        Slice word = scanner_word(&ahead);
        if (word.size == 0)
            break;
        buffer_put_text(&words, i ? " " : "");
        buffer_put_slice(&words, word);
        const char *found = type_alias_target(buffer_slice(&words));
        if (found) {
            family = found;
            *scanner = ahead;
        }
    }
    buffer_free(&words);
    return family;
}

static bool starts_with_name(Scanner scanner) {
    int first = scanner_peek(&scanner);
    if (first == '`' || first == '"')
        return true;
    if (!read_alias(&scanner))
        scanner_word(&scanner);
    return scanner_word(&scanner).size > 0;
}

static Status read_fields(Parameters *p) {
    while (!at_list_end(p->scanner)) {
        const Type *type = NULL;
        bool named = starts_with_name(*p->scanner);
        p->text.size = 0;
        if (named)
            TRY(scanner_identifier(p->scanner, &p->text));
        TRY(parse_type(p->scanner, p->depth, &type));
        if (named)
            TRY(add_named(&p->fields, &p->text, type));
        else
            field_list_add(&p->fields, NULL, type);
        TRY(next_item(p->scanner));
    }
    return OK;
}

static Status parse_wrapper(Parameters *p, const Type **type) {
    const Type *inner;
    TRY(parse_type(p->scanner, p->depth, &inner));
    if (p->preset == TYPE_ARRAY)
        return type_array(inner, type);
    return p->preset == TYPE_NULLABLE ? type_nullable(inner, type)
                                      : type_low_cardinality(inner, type);
}

static Status parse_map(Parameters *p, const Type **type) {
    const Type *key, *value;
    TRY(parse_type(p->scanner, p->depth, &key));
    TRY(scanner_expect(p->scanner, ","));
    TRY(parse_type(p->scanner, p->depth, &value));
    return type_map(key, value, type);
}

static Status parse_list(Parameters *p, const Type **type) {
    TRY(read_fields(p));
    if (p->preset == TYPE_TUPLE)
        return type_tuple(&p->fields, type);
    return p->preset == TYPE_VARIANT ? type_variant(&p->fields, type)
                                     : type_nested(&p->fields, type);
}

static Status parse_qbit(Parameters *p, const Type **type) {
    const Type *element;
    uint64_t dimension;
    TRY(parse_type(p->scanner, p->depth, &element));
    TRY(scanner_expect(p->scanner, ","));
    TRY(read_number(p->scanner, &dimension));
    uint64_t stride = dimension;
    if (scanner_accept(p->scanner, ","))
        TRY(read_number(p->scanner, &stride));
    return type_qbit(element, dimension, stride, type);
}

static Status parse_fixed_string(Parameters *p, const Type **type) {
    uint64_t size;
    TRY(read_number(p->scanner, &size));
    return type_fixed_string(size, type);
}

static Status parse_decimal(Parameters *p, const Type **type) {
    uint64_t precision = p->preset ? (uint64_t)p->preset : 10;
    uint64_t scale = 0;
    if (!p->preset && !at_list_end(p->scanner))
        TRY(read_number(p->scanner, &precision));
    if (p->preset || scanner_accept(p->scanner, ","))
        TRY(read_number(p->scanner, &scale));
    return type_decimal(precision, scale, type);
}

/* DateTime(3) and Time(3) mean the 64-bit types. The preset is the scale when none is given. */
static Status parse_datetime(Parameters *p, const Type **type) {
    uint64_t scale = (uint64_t)p->preset;
    bool zoned = !p->preset && scanner_peek(p->scanner) == '\'';
    if (!zoned && !at_list_end(p->scanner)) {
        TRY(read_number(p->scanner, &scale));
        zoned = scanner_accept(p->scanner, ",");
    }
    if (zoned)
        TRY(read_string(p));
    Slice zone = buffer_slice(&p->text);
    return scale || p->preset ? type_datetime64(scale, zone, type) : type_datetime(zone, type);
}

static Status parse_time(Parameters *p, const Type **type) {
    uint64_t scale = (uint64_t)p->preset;
    if (!at_list_end(p->scanner))
        TRY(read_number(p->scanner, &scale));
    *type = type_named(slice_of("Time"));
    return scale || p->preset ? type_time64(scale, type) : OK;
}

static Status parse_enum(Parameters *p, const Type **type) {
    for (int64_t number = 1; !at_list_end(p->scanner); number++) {
        TRY(read_string(p));
        if (scanner_accept(p->scanner, "="))
            TRY(scanner_integer(p->scanner, INT16_MIN, INT16_MAX, &number));
        label_list_add(&p->labels, buffer_slice(&p->text), (int)number);
        TRY(next_item(p->scanner));
    }
    return type_enum((size_t)p->preset, &p->labels, type);
}

/* Reads "NAME = NUMBER" if it comes next. */
static Status read_setting(Scanner *scanner, const char *name, uint64_t *value, bool *found) {
    Scanner ahead = *scanner;
    if (!slice_is(scanner_word(&ahead), name) || !scanner_accept(&ahead, "="))
        return OK;
    *found = true;
    *scanner = ahead;
    return read_number(scanner, value);
}

static Status parse_dynamic(Parameters *p, const Type **type) {
    uint64_t max_types = DEFAULT_DYNAMIC_TYPES;
    bool found = false;
    TRY(read_setting(p->scanner, "max_types", &max_types, &found));
    return type_dynamic(max_types, type);
}

static Status read_json_path(Parameters *p) {
    p->text.size = 0;
    TRY(scanner_identifier(p->scanner, &p->text));
    while (scanner_accept(p->scanner, ".")) {
        buffer_put_byte(&p->text, '.');
        TRY(scanner_identifier(p->scanner, &p->text));
    }
    return OK;
}

static Status read_json_part(Parameters *p) {
    bool found = false;
    TRY(read_setting(p->scanner, "max_dynamic_types", &p->json.max_types, &found));
    if (!found)
        TRY(read_setting(p->scanner, "max_dynamic_paths", &p->json.max_paths, &found));
    if (found)
        return OK;
    if (accept_keyword(p->scanner, "SKIP")) {
        bool pattern = accept_keyword(p->scanner, "REGEXP");
        TRY(pattern ? read_string(p) : read_json_path(p));
        return add_named(pattern ? &p->json.skipped_patterns : &p->json.skipped_paths, &p->text,
                         NULL);
    }
    const Type *type;
    TRY(read_json_path(p));
    TRY(parse_type(p->scanner, p->depth, &type));
    return add_named(&p->json.paths, &p->text, type);
}

static Status parse_json(Parameters *p, const Type **type) {
    p->json.max_types = DEFAULT_DYNAMIC_TYPES;
    p->json.max_paths = DEFAULT_DYNAMIC_PATHS;
    while (!at_list_end(p->scanner)) {
        TRY(read_json_part(p));
        TRY(next_item(p->scanner));
    }
    return type_json(&p->json, type);
}

static Status parse_simple_aggregate(Parameters *p, const Type **type) {
    TRY(scanner_identifier(p->scanner, &p->text));
    if (scanner_accept(p->scanner, "(")) {
        while (!at_list_end(p->scanner)) {
            uint64_t number;
            TRY(read_number(p->scanner, &number));
            field_list_add(&p->fields, text_format("%" PRIu64, number), NULL);
            TRY(next_item(p->scanner));
        }
        TRY(scanner_expect(p->scanner, ")"));
    }
    const Type *inner;
    TRY(scanner_expect(p->scanner, ","));
    TRY(parse_type(p->scanner, p->depth, &inner));
    return type_simple_aggregate(buffer_text(&p->text), &p->fields, inner, type);
}

typedef struct Family {
    const char *name;
    Status (*parse)(Parameters *parameters, const Type **type);
    int preset;
} Family;

static const Family FAMILIES[] = {
    {"Array", parse_wrapper, TYPE_ARRAY},
    {"Nullable", parse_wrapper, TYPE_NULLABLE},
    {"LowCardinality", parse_wrapper, TYPE_LOW_CARDINALITY},
    {"Tuple", parse_list, TYPE_TUPLE},
    {"Variant", parse_list, TYPE_VARIANT},
    {"Nested", parse_list, TYPE_ARRAY},
    {"Map", parse_map, 0},
    {"QBit", parse_qbit, 0},
    {"FixedString", parse_fixed_string, 0},
    {"Decimal", parse_decimal, 0},
    {"Decimal32", parse_decimal, 9},
    {"Decimal64", parse_decimal, 18},
    {"Decimal128", parse_decimal, 38},
    {"Decimal256", parse_decimal, 76},
    {"DateTime", parse_datetime, 0},
    {"DateTime32", parse_datetime, 0},
    {"DateTime64", parse_datetime, 3},
    {"Time", parse_time, 0},
    {"Time64", parse_time, 3},
    {"Enum", parse_enum, 0},
    {"Enum8", parse_enum, 1},
    {"Enum16", parse_enum, 2},
    {"Dynamic", parse_dynamic, 0},
    {"JSON", parse_json, 0},
    {"SimpleAggregateFunction", parse_simple_aggregate, 0},
};

static Status parse_family(const Family *family, Scanner *scanner, int depth, const Type **type) {
    Scanner no_parameters = scanner_of(slice_of(""));
    bool open = scanner_accept(scanner, "(");
    Parameters p = {
        .scanner = open ? scanner : &no_parameters, .depth = depth + 1, .preset = family->preset};
    Status status = family->parse(&p, type);
    buffer_free(&p.text);
    field_list_free(&p.fields);
    label_list_free(&p.labels);
    json_parts_free(&p.json);
    if (!open && status != OK)
        return FAIL(FAIL_USAGE, "%s needs parameters in parentheses", family->name);
    TRY(status);
    return open ? scanner_expect(scanner, ")") : OK;
}

/* ClickHouse ignores the sizes of MySQL's INT(11) UNSIGNED, DOUBLE(5, 2) and VARCHAR(10). */
static Status skip_display_size(Scanner *scanner, const Type **type) {
    TypeKind kind = (*type)->kind;
    bool sized = kind == TYPE_INTEGER || kind == TYPE_FLOAT || kind == TYPE_STRING;
    while (sized && !at_list_end(scanner)) {
        uint64_t ignored;
        TRY(read_number(scanner, &ignored));
        TRY(next_item(scanner));
    }
    TRY(scanner_expect(scanner, ")"));
    bool signed_integer = strncmp((*type)->name, "Int", 3) == 0 && (*type)->encoding.size == 1;
    if (signed_integer && !accept_keyword(scanner, "SIGNED") &&
        accept_keyword(scanner, "UNSIGNED")) {
        char *name = text_format("U%s", (*type)->name);
        *type = type_named(slice_of(name));
        free(name);
    }
    return OK;
}

static Status refuse_unknown(Slice name) {
    if (slice_is(name, "AggregateFunction"))
        return refuse_aggregate_function();
    Suggestion suggestion = {0};
    for (size_t i = 0; type_plain_name(i); i++)
        suggestion_offer(&suggestion, name, type_plain_name(i));
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
        suggestion_offer(&suggestion, name, FAMILIES[i].name);
    error_set("unknown type %.*s", SLICE_ARGS(name));
    if (suggestion.best)
        error_append("; did you mean %s?", suggestion.best);
    return FAIL_USAGE;
}

static Status parse_type(Scanner *scanner, int depth, const Type **type) {
    if (depth > MAX_NESTING)
        return FAIL(FAIL_USAGE, "the type's nesting is over the limit of %d", MAX_NESTING);
    const char *alias = read_alias(scanner);
    Slice name = alias ? slice_of(alias) : scanner_word(scanner);
    if (name.size == 0)
        return scanner_expected(scanner, "a type");
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
        if (slice_is(name, FAMILIES[i].name))
            return parse_family(&FAMILIES[i], scanner, depth, type);
    *type = type_named(name);
    if (!*type)
        return refuse_unknown(name);
    return scanner_accept(scanner, "(") ? skip_display_size(scanner, type) : OK;
}

Status type_parse(Slice text, const Type **type) {
    /* Each block's header names its types again, so a name that is already known is not parsed. */
    *type = type_find_interned(text);
    if (*type)
        return OK;
    Scanner scanner = scanner_of(text);
    TRY(parse_type(&scanner, 0, type));
    return scanner_expect_end(&scanner);
}

Status type_parse_fields(Slice text, FieldList *fields) {
    Scanner scanner = scanner_of(text);
    Parameters p = {.scanner = &scanner};
    Status status = read_fields(&p);
    buffer_free(&p.text);
    *fields = p.fields;
    TRY(status);
    return scanner_expect_end(&scanner);
}
