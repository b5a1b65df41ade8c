/* Constructors of the types that hold other types. */
#include "chudf/base/limits.h"
#include "chudf/base/scanner.h"
#include "chudf/base/table.h"
#include "chudf/types/construct.h"

#include <inttypes.h>
#include <stdlib.h>

static void spell_field(Spelling *spelling, const Field *field) {
    if (field->name) {
        put_identifier(&spelling->name, field->name);
        buffer_put_byte(&spelling->name, ' ');
        buffer_put_string(&spelling->encoding, slice_of(field->name));
    }
    buffer_put_text(&spelling->name, field->type->name);
    buffer_put_slice(&spelling->encoding, field->type->encoding);
}

/* "Family(a, b)". `counted` tells whether the encoding holds the number of fields. */
static Spelling spell(const char *family, TypeCode code, const Field *fields, size_t count,
                      bool counted) {
    Spelling spelling = {0};
    buffer_put_text(&spelling.name, family);
    buffer_put_byte(&spelling.name, '(');
    buffer_put_byte(&spelling.encoding, (uint8_t)code);
    if (counted)
        buffer_put_leb128(&spelling.encoding, count);
    for (size_t i = 0; i < count; i++) {
        buffer_put_text(&spelling.name, i ? ", " : "");
        spell_field(&spelling, &fields[i]);
    }
    buffer_put_byte(&spelling.name, ')');
    return spelling;
}

static Status finish(Spelling spelling, TypeKind kind, const Field *fields, size_t count,
                     const Type **type) {
    return spelling_finish(&spelling,
                           (Type){.kind = kind, .children = fields, .child_count = count}, type);
}

static Status wrap(const char *family, TypeCode code, TypeKind kind, const Type *inner,
                   const Type **type) {
    Field child = {NULL, inner};
    return finish(spell(family, code, &child, 1, false), kind, &child, 1, type);
}

static Status refuse_inside(const char *family, const Type *inner) {
    return FAIL(FAIL_USAGE, "ClickHouse does not allow %s inside %s", inner->name, family);
}

Status type_nullable(const Type *inner, const Type **type) {
    if (!type_fits_in_nullable(inner))
        return refuse_inside("Nullable", inner);
    return wrap("Nullable", CODE_NULLABLE, TYPE_NULLABLE, inner, type);
}

Status type_low_cardinality(const Type *inner, const Type **type) {
    const Type *key = type_without_null(inner);
    if (inner->kind == TYPE_LOW_CARDINALITY || (!key->width && key->kind != TYPE_STRING))
        return refuse_inside("LowCardinality", inner);
    return wrap("LowCardinality", CODE_LOW_CARDINALITY, TYPE_LOW_CARDINALITY, inner, type);
}

Status type_array(const Type *element, const Type **type) {
    return wrap("Array", CODE_ARRAY, TYPE_ARRAY, element, type);
}

Status type_map(const Type *key, const Type *value, const Type **type) {
    if (type_without_dictionary(key)->kind == TYPE_NULLABLE)
        return refuse_inside("the key of a Map", key);
    Field pair[] = {{NULL, key}, {NULL, value}};
    return finish(spell("Map", CODE_MAP, pair, 2, false), TYPE_MAP, pair, 2, type);
}

Status type_qbit(const Type *element, uint64_t dimension, uint64_t stride, const Type **type) {
    if (element->kind != TYPE_FLOAT && strcmp(element->name, "Int8") != 0)
        return refuse_inside("QBit", element);
    if (dimension == 0 || dimension > MAX_VALUE_BYTES / element->width)
        return FAIL(FAIL_USAGE, "QBit cannot have %" PRIu64 " dimensions", dimension);
    bool strided = stride != dimension;
    if (strided && (stride == 0 || stride % 8 != 0 || dimension % stride != 0))
        return FAIL(FAIL_USAGE,
                    "the stride of QBit must be a multiple of 8 that divides the dimension");
    Field child = {NULL, element};
    Spelling spelling = {0};
    buffer_printf(&spelling.name, "QBit(%s, %" PRIu64, element->name, dimension);
    buffer_put_byte(&spelling.encoding, strided ? CODE_QBIT_STRIDED : CODE_QBIT);
    buffer_put_slice(&spelling.encoding, element->encoding);
    buffer_put_leb128(&spelling.encoding, dimension);
    if (strided) {
        buffer_printf(&spelling.name, ", %" PRIu64, stride);
        buffer_put_leb128(&spelling.encoding, stride);
    }
    buffer_put_byte(&spelling.name, ')');
    Type draft = {.kind = TYPE_QBIT,
                  .dimension = dimension,
                  .stride = stride,
                  .children = &child,
                  .child_count = 1};
    return spelling_finish(&spelling, draft, type);
}

static Status check_names(const FieldList *fields) {
    Table seen = {0};
    Status status = OK;
    for (size_t i = 0; status == OK && i < fields->count; i++) {
        const char *name = fields->items[i].name;
        if (!name != !fields->items[0].name)
            status = FAIL(FAIL_USAGE, "either every element of a Tuple has a name, or none has");
        else if (name && table_get(&seen, slice_of(name)))
            status = FAIL(FAIL_USAGE, "the name %s is used twice", name);
        else if (name)
            table_put(&seen, slice_of(name), &fields->items[i]);
    }
    table_free(&seen, NULL);
    return status;
}

Status type_tuple(const FieldList *fields, const Type **type) {
    TRY(check_names(fields));
    TypeCode code = fields->count && fields->items[0].name ? CODE_NAMED_TUPLE : CODE_TUPLE;
    return finish(spell("Tuple", code, fields->items, fields->count, true), TYPE_TUPLE,
                  fields->items, fields->count, type);
}

Status type_nested(const FieldList *fields, const Type **type) {
    Field element = {0};
    TRY(type_tuple(fields, &element.type));
    if (!type_has_field_names(element.type))
        return FAIL(FAIL_USAGE, "Nested needs named elements");
    return finish(spell("Nested", CODE_NESTED, fields->items, fields->count, true), TYPE_ARRAY,
                  &element, 1, type);
}

static int compare_type_names(const void *a, const void *b) {
    return strcmp(((const Field *)a)->type->name, ((const Field *)b)->type->name);
}

Status type_variant(FieldList *members, const Type **type) {
    for (size_t i = 0; i < members->count; i++)
        if (members->items[i].name)
            return FAIL(FAIL_USAGE, "the members of a Variant have no names");
        else if (type_holds_null(members->items[i].type))
            return refuse_inside("Variant", members->items[i].type);
    if (members->count)
        qsort(members->items, members->count, sizeof(Field), compare_type_names);
    size_t count = 0;
    for (size_t i = 0; i < members->count; i++) {
        const Type *member = members->items[i].type;
        if (member->kind != TYPE_NOTHING &&
            (count == 0 || members->items[count - 1].type != member))
            members->items[count++].type = member;
    }
    if (count == 0 || count > VARIANT_NULL)
        return FAIL(FAIL_USAGE, "a Variant has from 1 to %d members", VARIANT_NULL);
    return finish(spell("Variant", CODE_VARIANT, members->items, count, true), TYPE_VARIANT,
                  members->items, count, type);
}

static int compare_field_names(const void *a, const void *b) {
    return strcmp(((const Field *)a)->name, ((const Field *)b)->name);
}

static void sort_by_name(FieldList *fields) {
    if (fields->count)
        qsort(fields->items, fields->count, sizeof(Field), compare_field_names);
}

static void open_json_part(Buffer *name) {
    buffer_put_text(name, name->size == strlen("JSON") ? "(" : ", ");
}

static void spell_json_paths(Spelling *spelling, const FieldList *paths) {
    buffer_put_leb128(&spelling->encoding, paths->count);
    for (size_t i = 0; i < paths->count; i++) {
        const Field *path = &paths->items[i];
        open_json_part(&spelling->name);
        if (slice_is_any_case(slice_of(path->name), "skip"))
            put_quoted(&spelling->name, slice_of(path->name), '`');
        else
            put_identifier(&spelling->name, path->name);
        buffer_printf(&spelling->name, " %s", path->type->name);
        buffer_put_string(&spelling->encoding, slice_of(path->name));
        buffer_put_slice(&spelling->encoding, path->type->encoding);
    }
}

static void spell_json_skips(Spelling *spelling, const FieldList *skips, bool patterns) {
    buffer_put_leb128(&spelling->encoding, skips->count);
    for (size_t i = 0; i < skips->count; i++) {
        const char *skipped = skips->items[i].name;
        open_json_part(&spelling->name);
        buffer_put_text(&spelling->name, patterns ? "SKIP REGEXP " : "SKIP ");
        if (patterns)
            put_quoted(&spelling->name, slice_of(skipped), '\'');
        else
            put_identifier(&spelling->name, skipped);
        buffer_put_string(&spelling->encoding, slice_of(skipped));
    }
}

Status type_json(JsonParts *parts, const Type **type) {
    const Type *dynamic;
    TRY(type_dynamic(parts->max_types, &dynamic));
    TRY(check_names(&parts->paths));
    sort_by_name(&parts->paths);
    sort_by_name(&parts->skipped_paths);

    Spelling spelling = {0};
    buffer_put_text(&spelling.name, "JSON");
    if (parts->max_types != DEFAULT_DYNAMIC_TYPES) {
        open_json_part(&spelling.name);
        buffer_printf(&spelling.name, "max_dynamic_types=%zu", parts->max_types);
    }
    if (parts->max_paths != DEFAULT_DYNAMIC_PATHS) {
        open_json_part(&spelling.name);
        buffer_printf(&spelling.name, "max_dynamic_paths=%zu", parts->max_paths);
    }
    buffer_append(&spelling.encoding, (uint8_t[]){CODE_JSON, 0}, 2);
    buffer_put_leb128(&spelling.encoding, parts->max_paths);
    buffer_put_byte(&spelling.encoding, (uint8_t)parts->max_types);
    spell_json_paths(&spelling, &parts->paths);
    spell_json_skips(&spelling, &parts->skipped_paths, false);
    spell_json_skips(&spelling, &parts->skipped_patterns, true);
    if (spelling.name.size > strlen("JSON"))
        buffer_put_byte(&spelling.name, ')');
    Type draft = {.kind = TYPE_JSON,
                  .max_types = parts->max_types,
                  .max_paths = parts->max_paths,
                  .children = parts->paths.items,
                  .child_count = parts->paths.count};
    return spelling_finish(&spelling, draft, type);
}

Status type_simple_aggregate(const char *function, const FieldList *parameters, const Type *inner,
                             const Type **type) {
    enum { FIELD_UINT64 = 0x01 };
    Spelling spelling = {0};
    buffer_printf(&spelling.name, "SimpleAggregateFunction(%s", function);
    buffer_put_byte(&spelling.encoding, CODE_SIMPLE_AGGREGATE);
    buffer_put_string(&spelling.encoding, slice_of(function));
    buffer_put_leb128(&spelling.encoding, parameters->count);
    for (size_t i = 0; i < parameters->count; i++) {
        const char *literal = parameters->items[i].name;
        buffer_printf(&spelling.name, "%s%s%s", i ? ", " : "(", literal,
                      i + 1 == parameters->count ? ")" : "");
        buffer_put_byte(&spelling.encoding, FIELD_UINT64);
        buffer_put_leb128(&spelling.encoding, strtoull(literal, NULL, 10));
    }
    buffer_printf(&spelling.name, ", %s)", inner->name);
    buffer_put_leb128(&spelling.encoding, 1);
    buffer_put_slice(&spelling.encoding, inner->encoding);
    return spelling_finish(&spelling, *inner, type);
}

Status refuse_aggregate_function(void) {
    return FAIL(FAIL_USAGE, "AggregateFunction states have no documented layout; declare String, "
                            "and pass CAST(state AS String)");
}
