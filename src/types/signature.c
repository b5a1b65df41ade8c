#include "chudf/types/signature.h"

#include "chudf/base/limits.h"
#include "chudf/base/memory.h"
#include "chudf/base/scanner.h"
#include "chudf/base/suggest.h"
#include "chudf/types/construct.h"
#include "chudf/types/parse.h"

#include <stdlib.h>

enum { MAX_YQL_PRECISION = 35 };

/* Each YQL type without parameters, then its ClickHouse type. */
static const char *const SCALARS[][2] = {
    {"Bool", "Bool"},
    {"Int8", "Int8"},
    {"Int16", "Int16"},
    {"Int32", "Int32"},
    {"Int64", "Int64"},
    {"Uint8", "UInt8"},
    {"Uint16", "UInt16"},
    {"Uint32", "UInt32"},
    {"Uint64", "UInt64"},
    {"Float", "Float32"},
    {"Double", "Float64"},
    {"String", "String"},
    {"Yson", "String"},
    {"Utf8", "String"},
    {"Json", "String"},
    {"JsonDocument", "String"},
    {"Date", "Date"},
    {"Datetime", "DateTime"},
    {"Timestamp", "DateTime64(6)"},
    {"Interval", "Int64"},
    {"Uuid", "UUID"},
    {"Void", "Nullable(Nothing)"},
    {"Null", "Nullable(Nothing)"},
    {"EmptyList", "Array(Nothing)"},
    {"EmptyDict", "Map(Nothing, Nothing)"},
};

static const char *const WITHOUT_COUNTERPART[] = {
    "Callable",   "Date32",       "Datetime64",  "DyNumber",      "Flow",   "Generic",
    "Interval64", "Resource",     "Tagged",      "Timestamp64",   "TzDate", "TzDate32",
    "TzDatetime", "TzDatetime64", "TzTimestamp", "TzTimestamp64", "Unit",
};

static Status parse_type(Scanner *scanner, int depth, YqlType *node);

void signature_free(YqlType *node) {
    for (size_t i = 0; i < node->child_count; i++)
        signature_free(&node->children[i]);
    free(node->children);
    free(node->name);
    *node = (YqlType){0};
}

static YqlType *add_child(YqlType *node) {
    size_t count = node->child_count++;
    if ((count & (count - 1)) == 0)
        node->children = reallocate(node->children, (count ? 2 * count : 1) * sizeof(YqlType));
    node->children[count] = (YqlType){0};
    return &node->children[count];
}

/* Nullable(Tuple) needs a setting, so tuples go into a Variant too. A type that has a NULL of its
 * own is put into a Tuple first, which keeps the two NULLs apart. */
static Status optional_of(const Type *inner, const Type **type) {
    if (type_fits_in_nullable(inner) && inner->kind != TYPE_TUPLE)
        return type_nullable(inner, type);
    Field member = {NULL, inner};
    FieldList members = {&member, 1};
    if (type_holds_null(inner))
        TRY(type_tuple(&members, &inner));
    member.type = inner;
    return type_variant(&members, type);
}

/* Reads "name:" if it comes next. */
static Status parse_name(Scanner *scanner, char **name) {
    Scanner ahead = *scanner;
    Buffer text = {0};
    int first = scanner_peek(&ahead);
    bool quoted = first == '\'' || first == '"' || first == '`';
    Status status = OK;
    if (quoted)
        status = scanner_quoted(&ahead, &text);
    else
        buffer_put_slice(&text, scanner_word(&ahead));
    if (status == OK && (quoted || scanner_peek(&ahead) == ':')) {
        status = scanner_expect(&ahead, ":");
        if (status == OK && (text.size == 0 || memchr(text.data, 0, text.size)))
            status = FAIL(FAIL_USAGE, "a name cannot be empty or hold a NUL");
        *name = slice_copy(buffer_slice(&text));
        *scanner = ahead;
    }
    buffer_free(&text);
    return status;
}

/* Reads types, each perhaps named, until one of `closers` comes next. */
static Status parse_members(Scanner *scanner, int depth, const char *closers, YqlType *node) {
    do {
        int next = scanner_peek(scanner);
        if (next > 0 && strchr(closers, next))
            break;
        YqlType *member = add_child(node);
        TRY(parse_name(scanner, &member->name));
        TRY(parse_type(scanner, depth + 1, member));
    } while (scanner_accept(scanner, ","));
    return OK;
}

static size_t count_names(const YqlType *node) {
    size_t count = 0;
    for (size_t i = 0; i < node->child_count; i++)
        count += node->children[i].name != NULL;
    return count;
}

static Status expect_unnamed(const YqlType *node, size_t count) {
    if (count_names(node))
        return FAIL(FAIL_USAGE, "the types inside %s<> have no names", node->family);
    if (node->child_count != count)
        return FAIL(FAIL_USAGE, "%s<> takes %zu type%s, not %zu", node->family, count,
                    count == 1 ? "" : "s", node->child_count);
    return OK;
}

static Status finish_optional(YqlType *node) {
    TRY(expect_unnamed(node, 1));
    return optional_of(node->children[0].type, &node->type);
}

static Status finish_array(YqlType *node) {
    TRY(expect_unnamed(node, 1));
    return type_array(node->children[0].type, &node->type);
}

static Status finish_dict(YqlType *node) {
    TRY(expect_unnamed(node, 2));
    if (strcmp(node->children[1].family, "Void") != 0)
        return type_map(node->children[0].type, node->children[1].type, &node->type);
    /* In YQL, Set<T> is only another name for Dict<T, Void>. */
    node->family = "Set";
    node->child_count = 1;
    return finish_array(node);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const YqlType *)a)->name, ((const YqlType *)b)->name);
}

static Status tuple_of_members(YqlType *node, bool optional) {
    if (count_names(node))
        qsort(node->children, node->child_count, sizeof(YqlType), compare_names);
    FieldList fields = {NEW(Field, node->child_count + 1), node->child_count};
    Status status = OK;
    for (size_t i = 0; status == OK && i < fields.count; i++) {
        fields.items[i] = (Field){node->children[i].name, node->children[i].type};
        if (optional)
            status = optional_of(node->children[i].type, &fields.items[i].type);
    }
    if (status == OK)
        status = type_tuple(&fields, &node->type);
    free(fields.items);
    return status;
}

static Status finish_tuple(YqlType *node) {
    TRY(expect_unnamed(node, node->child_count));
    return tuple_of_members(node, false);
}

static Status finish_struct(YqlType *node) {
    if (count_names(node) != node->child_count)
        return FAIL(FAIL_USAGE, "every member of a Struct has a name, as in Struct<a:Int32>");
    return tuple_of_members(node, false);
}

/* YQL's Variant may have one type twice, and ClickHouse's may not. So it becomes a Tuple of
 * optionals, of which exactly one is not NULL. */
static Status finish_variant(YqlType *node) {
    if (node->child_count == 0)
        return FAIL(FAIL_USAGE, "a Variant needs a member");
    if (count_names(node) && count_names(node) != node->child_count)
        return FAIL(FAIL_USAGE, "either every member of a Variant has a name, or none has");
    return tuple_of_members(node, true);
}

static const struct {
    const char *family;
    Status (*finish)(YqlType *node);
} CONTAINERS[] = {
    {"Optional", finish_optional}, {"List", finish_array},      {"Set", finish_array},
    {"Stream", finish_array},      {"Dict", finish_dict},       {"Tuple", finish_tuple},
    {"Struct", finish_struct},     {"Variant", finish_variant},
};

static Status parse_decimal(Scanner *scanner, YqlType *node) {
    int64_t precision, scale;
    TRY(scanner_expect(scanner, "("));
    TRY(scanner_integer(scanner, 1, MAX_YQL_PRECISION, &precision));
    TRY(scanner_expect(scanner, ","));
    TRY(scanner_integer(scanner, 0, precision, &scale));
    TRY(scanner_expect(scanner, ")"));
    node->family = "Decimal";
    return type_decimal((uint64_t)precision, (uint64_t)scale, &node->type);
}

static int compare_texts(const void *a, const void *b) {
    return slice_compare(((const EnumLabel *)a)->text, ((const EnumLabel *)b)->text);
}

static Status parse_labels(Scanner *scanner, LabelList *labels) {
    TRY(scanner_expect(scanner, "<"));
    do {
        if (scanner_peek(scanner) == '>')
            break;
        Buffer text = {0};
        Status status = scanner_peek(scanner) == '\'' ? scanner_quoted(scanner, &text)
                                                      : scanner_identifier(scanner, &text);
        label_list_add(labels, buffer_slice(&text), 0);
        buffer_free(&text);
        TRY(status);
    } while (scanner_accept(scanner, ","));
    return scanner_expect(scanner, ">");
}

static Status parse_enum(Scanner *scanner, YqlType *node) {
    LabelList labels = {0};
    Status status = parse_labels(scanner, &labels);
    if (labels.count)
        qsort(labels.items, labels.count, sizeof(EnumLabel), compare_texts);
    for (size_t i = 0; i < labels.count; i++)
        labels.items[i].number = (int)i;
    node->family = "Enum";
    if (status == OK)
        status = type_enum(0, &labels, &node->type);
    label_list_free(&labels);
    return status;
}

static Status refuse_name(Slice word) {
    for (size_t i = 0; i < COUNT_OF(WITHOUT_COUNTERPART); i++)
        if (slice_is_any_case(word, WITHOUT_COUNTERPART[i]))
            return FAIL(FAIL_USAGE, "the YQL type %s has no counterpart in ClickHouse",
                        WITHOUT_COUNTERPART[i]);
    Suggestion near = {0};
    suggestion_offer(&near, word, "Decimal");
    for (size_t i = 0; i < COUNT_OF(SCALARS); i++)
        suggestion_offer(&near, word, SCALARS[i][0]);
    for (size_t i = 0; i < COUNT_OF(CONTAINERS); i++)
        suggestion_offer(&near, word, CONTAINERS[i].family);
    error_set("unknown YQL type %.*s", SLICE_ARGS(word));
    if (near.best)
        error_append("; did you mean %s?", near.best);
    return FAIL_USAGE;
}

static Status parse_required(Scanner *scanner, int depth, YqlType *node) {
    Slice word = scanner_word(scanner);
    if (word.size == 0)
        return scanner_expected(scanner, "a type");
    if (slice_is_any_case(word, "Decimal"))
        return parse_decimal(scanner, node);
    if (slice_is_any_case(word, "Enum"))
        return parse_enum(scanner, node);
    for (size_t i = 0; i < COUNT_OF(SCALARS); i++) {
        if (slice_is_any_case(word, SCALARS[i][0])) {
            node->family = SCALARS[i][0];
            return type_parse(slice_of(SCALARS[i][1]), &node->type);
        }
    }
    for (size_t i = 0; i < COUNT_OF(CONTAINERS); i++) {
        if (slice_is_any_case(word, CONTAINERS[i].family)) {
            node->family = CONTAINERS[i].family;
            TRY(scanner_expect(scanner, "<"));
            TRY(parse_members(scanner, depth, ">", node));
            TRY(scanner_expect(scanner, ">"));
            return CONTAINERS[i].finish(node);
        }
    }
    return refuse_name(word);
}

static Status parse_type(Scanner *scanner, int depth, YqlType *node) {
    if (depth > MAX_NESTING)
        return FAIL(FAIL_USAGE, "the type is nested deeper than %d levels", MAX_NESTING);
    TRY(parse_required(scanner, depth, node));
    /* The nesting limit of the ClickHouse type bounds this loop. */
    while (scanner_accept(scanner, "?")) {
        YqlType inner = *node;
        *node = (YqlType){.family = "Optional", .name = inner.name};
        inner.name = NULL;
        *add_child(node) = inner;
        TRY(finish_optional(node));
    }
    return OK;
}

static Status parse_arguments(Scanner *scanner, YqlType *callable) {
    TRY(scanner_expect(scanner, "("));
    TRY(parse_members(scanner, -1, "[)", callable));
    /* YQL lets a caller leave these out. ClickHouse does not, so they are ordinary arguments. */
    if (scanner_accept(scanner, "[")) {
        TRY(parse_members(scanner, -1, "]", callable));
        TRY(scanner_expect(scanner, "]"));
    }
    if (scanner_peek(scanner) == '{')
        return FAIL(FAIL_USAGE, "argument flags have no counterpart in ClickHouse; for AutoMap, "
                                "make the types optional and set on_null to null");
    return scanner_expect(scanner, ")");
}

static Status parse_callable(Scanner *scanner, YqlType *callable) {
    Scanner start = *scanner;
    if (!slice_is_any_case(scanner_word(scanner), "Callable"))
        return scanner_expected(&start, "Callable<(ARGUMENTS)->RESULT>");
    TRY(scanner_expect(scanner, "<"));
    TRY(parse_arguments(scanner, callable));
    TRY(scanner_expect(scanner, "->"));
    TRY(parse_type(scanner, 0, add_child(callable)));
    TRY(scanner_expect(scanner, ">"));
    return scanner_expect_end(scanner);
}

Status signature_parse(Slice text, YqlType *callable) {
    Scanner scanner = scanner_of(text);
    *callable = (YqlType){.family = "Callable"};
    Status status = parse_callable(&scanner, callable);
    if (status != OK)
        signature_free(callable);
    return status;
}
