/* From Arrow arrays to builders. It takes only what the converters would take, with the same
 * result, and leaves all else to them, so it has no messages of its own. */
#include "chudf/values/batch/arrow.h"

#include "chudf/base/limits.h"
#include "chudf/runtime/calls.h"

static bool import_range(ArrowRange range, ColumnBuilder *out);

/* An extension type means something other than the type that stores it. */
static bool is_extension(const ArrowSchema *schema) {
    Cursor at = (Cursor)schema->metadata;
    for (uint64_t texts = at ? 2 * load_unsigned(cursor_take(&at, 4), 4) : 0; texts > 0; texts--) {
        size_t size = load_unsigned(cursor_take(&at, 4), 4);
        if (slice_is((Slice){cursor_take(&at, size), size}, "ARROW:extension:name"))
            return true;
    }
    return false;
}

static ArrowRange child_range(ArrowRange parent, size_t index, size_t first, size_t rows) {
    const ArrowArray *child = parent.array->children[index];
    return (ArrowRange){parent.schema->children[index], child, (size_t)child->offset + first, rows,
                        NULL};
}

static ALWAYS_INLINE size_t offset_at(ArrowRange range, size_t row, size_t width) {
    return load_unsigned((const uint8_t *)range.array->buffers[1] + (range.first + row) * width,
                         width);
}

/* A string view has 16 bytes: the size, and then a short text or where a long one lies. */
static ALWAYS_INLINE Slice viewed_text(ArrowRange range, size_t row) {
    enum { VIEW_SIZE = 16, LONGEST_INLINE = 12, FIRST_DATA_BUFFER = 2 };
    const uint8_t *view =
        (const uint8_t *)range.array->buffers[1] + (range.first + row) * VIEW_SIZE;
    size_t size = load_unsigned(view, 4);
    if (size <= LONGEST_INLINE)
        return (Slice){view + 4, size};
    const uint8_t *data = range.array->buffers[FIRST_DATA_BUFFER + load_unsigned(view + 8, 4)];
    return (Slice){data + load_unsigned(view + 12, 4), size};
}

/* `width` is that of an offset, or 0 for string views. */
static ALWAYS_INLINE bool put_strings(ArrowRange range, size_t width, ColumnBuilder *out) {
    for (size_t row = 0; row < range.rows; row++) {
        Slice text = slice_of("");
        bool is_null = range.nulls && range.nulls[row];
        if (!is_null && !width) {
            text = viewed_text(range, row);
        } else if (!is_null && range.array->buffers[2]) {
            size_t start = offset_at(range, row, width);
            text = (Slice){(const uint8_t *)range.array->buffers[2] + start,
                           offset_at(range, row + 1, width) - start};
        }
        if (UNLIKELY(text.size > MAX_VALUE_BYTES))
            return false;
        builder_put_string(out, text);
    }
    return true;
}

static bool import_strings(ArrowRange range, ColumnBuilder *out) {
    const char *format = range.schema->format;
    if (strcmp(format, "vu") == 0 || strcmp(format, "vz") == 0)
        return put_strings(range, 0, out);
    if (strcmp(format, "u") == 0 || strcmp(format, "z") == 0)
        return put_strings(range, 4, out);
    return (strcmp(format, "U") == 0 || strcmp(format, "Z") == 0) && put_strings(range, 8, out);
}

static bool import_lists(ArrowRange range, ColumnBuilder *out) {
    const char *format = range.schema->format;
    size_t width = strcmp(format, "+l") == 0 ? 4 : strcmp(format, "+L") == 0 ? 8 : 0;
    size_t size = strncmp(format, "+w:", 3) == 0 ? strtoul(format + 3, NULL, 10) : 0;
    size_t element_size = type_child(out->type, 0)->min_size;
    if ((!width && !size) || !element_size || out->type->kind == TYPE_MAP)
        return false;
    size_t most = MAX_VALUE_BYTES / element_size, before = out->children->rows, total = 0;
    for (size_t row = 0; row < range.rows; row++) {
        size_t count =
            width ? offset_at(range, row + 1, width) - offset_at(range, row, width) : size;
        if (count > most || (out->type->kind == TYPE_QBIT && count != out->type->dimension))
            return false;
        total += count;
        buffer_put_integer(&out->offsets, before + total, sizeof(uint64_t));
    }
    out->rows += range.rows;
    size_t start = width ? offset_at(range, 0, width) : range.first * size;
    return import_range(child_range(range, 0, start, total), out->children);
}

/* The index of the field for a Tuple's element, or the number of fields. */
static size_t field_for(const ArrowSchema *schema, const Type *type, size_t element) {
    const char *name = type->children[element].name;
    size_t index = name ? 0 : element;
    while (name && index < type->child_count &&
           (!schema->children[index]->name || strcmp(schema->children[index]->name, name) != 0))
        index++;
    return index;
}

static bool import_structs(ArrowRange range, ColumnBuilder *out) {
    if (strcmp(range.schema->format, "+s") != 0 || out->child_count == 0 ||
        (size_t)range.schema->n_children != out->child_count)
        return false;
    for (size_t i = 0; i < out->child_count; i++) {
        size_t index = field_for(range.schema, out->type, i);
        if (index == out->child_count ||
            !import_range(child_range(range, index, range.first, range.rows), &out->children[i]))
            return false;
    }
    out->rows += range.rows;
    return true;
}

static bool import_values(ArrowRange range, ColumnBuilder *out) {
    switch (out->layout) {
    case LAYOUT_FIXED:
        return arrow_import_fixed(range, out);
    case LAYOUT_STRING:
        return import_strings(range, out);
    case LAYOUT_ARRAY:
        return !range.nulls && import_lists(range, out);
    case LAYOUT_TUPLE:
        return !range.nulls && import_structs(range, out);
    default:
        return false;
    }
}

static bool import_range(ArrowRange range, ColumnBuilder *out) {
    if (range.rows == 0)
        return true;
    /* Unions keep no validity in their first buffer, and some types have no buffers. */
    if (range.schema->dictionary || is_extension(range.schema) || range.array->n_buffers == 0 ||
        strncmp(range.schema->format, "+u", 2) == 0)
        return false;
    const uint8_t *validity = range.array->null_count ? range.array->buffers[0] : NULL;
    if (out->layout != LAYOUT_NULLABLE) {
        for (size_t row = 0; validity && row < range.rows; row++)
            if (!arrow_bit(validity, range.first + row))
                return false;
        return import_values(range, out);
    }
    uint8_t *nulls = buffer_extend(&out->data, range.rows);
    memset(nulls, 0, range.rows);
    for (size_t row = 0; validity && row < range.rows; row++)
        nulls[row] = !arrow_bit(validity, range.first + row);
    range.nulls = validity ? nulls : NULL;
    out->rows += range.rows;
    return import_values(range, out->children);
}

static bool import_array(const ArrowSchema *schema, const ArrowArray *array, ColumnBuilder *out) {
    ArrowRange all = {schema, array, (size_t)array->offset, (size_t)array->length, NULL};
    return import_range(all, out);
}

static Status import_stream(PyObject *producer, ColumnBuilder *out, bool *fits) {
    OWNED capsule = PyObject_CallMethod(producer, "__arrow_c_stream__", NULL);
    ArrowArrayStream *stream = capsule ? PyCapsule_GetPointer(capsule, "arrow_array_stream") : NULL;
    TRY(status_of(stream));
    ArrowSchema schema = {0};
    int code = stream->get_schema(stream, &schema);
    for (*fits = true; code == 0 && *fits;) {
        ArrowArray array = {0};
        /* A producer's own threads may need the GIL to make the next array. */
        PyThreadState *thread = PyEval_SaveThread();
        code = stream->get_next(stream, &array);
        PyEval_RestoreThread(thread);
        if (code != 0 || !array.release)
            break;
        *fits = import_array(&schema, &array, out);
        array.release(&array);
    }
    const char *reason = code ? stream->get_last_error(stream) : NULL;
    if (schema.release)
        schema.release(&schema);
    return code ? REFUSE("the Arrow stream failed: %s", reason ? reason : strerror(code)) : OK;
}

static Status import_single(PyObject *producer, ColumnBuilder *out, bool *fits) {
    OWNED pair = PyObject_CallMethod(producer, "__arrow_c_array__", NULL);
    PyObject *schema_capsule, *array_capsule;
    TRY(status_of(pair && PyArg_ParseTuple(pair, "OO", &schema_capsule, &array_capsule)));
    const ArrowSchema *schema = PyCapsule_GetPointer(schema_capsule, "arrow_schema");
    const ArrowArray *array = schema ? PyCapsule_GetPointer(array_capsule, "arrow_array") : NULL;
    TRY(status_of(array));
    *fits = import_array(schema, array, out);
    return OK;
}

Status arrow_import(PyObject *producer, ColumnBuilder *out, bool *fits) {
    size_t before = out->rows;
    Status status = has_attribute(producer, "__arrow_c_stream__")
                        ? import_stream(producer, out, fits)
                        : import_single(producer, out, fits);
    if (status != OK || !*fits)
        builder_cut(out, before);
    return status;
}
