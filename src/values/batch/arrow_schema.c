/* The Arrow type in which each ClickHouse type reaches a function. */
#include "chudf/values/batch/arrow.h"

#include "chudf/base/memory.h"

static void release_schema(ArrowSchema *schema) {
    for (int64_t i = 0; i < schema->n_children; i++) {
        if (schema->children[i]->release)
            schema->children[i]->release(schema->children[i]);
        free(schema->children[i]);
    }
    free((void *)schema->children);
    free((void *)schema->format);
    free((void *)schema->name);
    schema->release = NULL;
}

/* Arrow spells Fixed/UTC+05:30:00 as +05:30. It has no offset with seconds, so UTC shows those. */
static Slice zone_of(const Type *type) {
    static const char FIXED[] = "Fixed/UTC";
    if (type->zone && strncmp(type->zone, FIXED, strlen(FIXED)) != 0)
        return slice_of(type->zone);
    const char *offset = type->zone ? type->zone + strlen(FIXED) : "";
    size_t size = strlen("+05:30");
    bool is_in_minutes = strlen(offset) > size && strcmp(offset + size, ":00") == 0;
    return is_in_minutes ? (Slice){(const uint8_t *)offset, size} : slice_of("UTC");
}

static char *format_of(const Type *type) {
    char unit = ARROW_TIME_UNITS[type->scale <= 9 ? arrow_scale_of(type) / 3 : 0];
    switch (type->kind) {
    case TYPE_NOTHING:
        return text_copy("n");
    case TYPE_BOOL:
        return text_copy("b");
    case TYPE_INTEGER:
        return text_format("%c", (type->is_signed ? "csil" : "CSIL")[__builtin_ctzl(type->width)]);
    case TYPE_FLOAT:
        return text_copy(type->width == 8 ? "g" : "f");
    case TYPE_DECIMAL:
        return text_format("d:%d,%d%s", type->precision, type->scale,
                           type->width == 32 ? ",256" : "");
    case TYPE_FIXED_STRING:
        return text_format("w:%zu", type->width);
    case TYPE_DATE:
        return text_copy("tdD");
    case TYPE_DATETIME:
        return text_format("ts%c:%.*s", unit, SLICE_ARGS(zone_of(type)));
    case TYPE_TIME:
        return text_format("tD%c", unit);
    case TYPE_ARRAY:
    case TYPE_QBIT:
        return text_copy("+l");
    case TYPE_MAP:
        return text_copy("+m");
    case TYPE_TUPLE:
        return text_copy("+s");
    default:
        return text_copy("u");
    }
}

/* Takes ownership of the two texts. */
static ArrowSchema *new_schema(const char *format, const char *name, size_t children) {
    ArrowSchema *schema = NEW(ArrowSchema, 1);
    *schema = (ArrowSchema){.format = format,
                            .name = name,
                            .flags = ARROW_FLAG_NULLABLE,
                            .n_children = (int64_t)children,
                            .children = NEW(ArrowSchema *, children),
                            .release = release_schema};
    return schema;
}

static ArrowSchema *schema_of(const Type *type, const char *name) {
    type = type_without_null(type);
    size_t count = type->kind == TYPE_TUPLE ? type->child_count : layout_of(type) == LAYOUT_ARRAY;
    ArrowSchema *schema = new_schema(format_of(type), name, count);
    if (type->kind == TYPE_MAP) {
        ArrowSchema *pairs = new_schema(text_copy("+s"), text_copy("entries"), 2);
        pairs->children[0] = schema_of(type_child(type, 0), text_copy("key"));
        pairs->children[1] = schema_of(type_child(type, 1), text_copy("value"));
        pairs->flags = pairs->children[0]->flags = 0;
        schema->children[0] = pairs;
        return schema;
    }
    for (size_t i = 0; i < count; i++) {
        const char *field = type->kind == TYPE_TUPLE ? type->children[i].name : "item";
        schema->children[i] =
            schema_of(type_child(type, i), field ? text_copy(field) : text_format("%zu", i + 1));
    }
    return schema;
}

static void destroy_capsule(PyObject *capsule) {
    ArrowSchema *schema = PyCapsule_GetPointer(capsule, "arrow_schema");
    if (schema->release)
        schema->release(schema);
    free(schema);
}

PyObject *arrow_schema_capsule(const Type *type) {
    return PyCapsule_New(schema_of(type, text_copy("")), "arrow_schema", destroy_capsule);
}
