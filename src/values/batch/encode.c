/* From a function's result to a builder. chudf._batch.results.unpack gives one of:
 *   a list    the values, for the converters to judge
 *   a tuple   rows, NULL flags, where each row ends, and fixed-width data; b"" if absent
 *   a dict    one of these for each element of a Tuple, in its order
 *   Arrow     an object with a `producer` of capsules, whose `values()` is a list of the same */
#include "chudf/values/batch.h"

#include "chudf/base/memory.h"
#include "chudf/runtime/calls.h"
#include "chudf/values/batch/arrow.h"
#include "chudf/values/batch/blanks.h"
#include "chudf/values/type_handle.h"

static Slice slice_of_buffer(const Py_buffer *buffer) {
    return (Slice){buffer->buf, (size_t)buffer->len};
}

static Status put_parts(size_t rows, Slice nulls, Slice offsets, Slice data, ColumnBuilder *out) {
    bool is_nullable = out->layout == LAYOUT_NULLABLE, is_array = out->layout == LAYOUT_ARRAY;
    ColumnBuilder *values = is_nullable || is_array ? out->children : out;
    size_t count = values->width ? data.size / values->width : 0;
    if (!values->width || (nulls.size && (!is_nullable || nulls.size != rows)) ||
        (is_array ? offsets.size != rows * sizeof(uint64_t) : count != rows))
        return REFUSE("the column's shape does not fit %.200s", out->type->name);
    for (size_t row = 0; is_array && row < rows; row++) {
        uint64_t end = load_unsigned(offsets.data + row * sizeof end, sizeof end);
        buffer_put_integer(&out->offsets, values->rows + end, sizeof end);
    }
    if (values != out)
        out->rows += rows;
    if (is_nullable && !nulls.size)
        buffer_put_zeros(&out->data, rows);
    uint8_t *to = builder_extend(values, count);
    slice_copy_to(to, (Slice){data.data, count * values->width});
    if (nulls.size) {
        buffer_put_slice(&out->data, nulls);
        blank_nulls(to, nulls.data, rows, values->width, 0);
    }
    return OK;
}

static Status put_buffers(PyObject *tuple, ColumnBuilder *out) {
    Py_ssize_t rows;
    Py_buffer nulls, offsets, data;
    TRY(status_of(PyArg_ParseTuple(tuple, "ny*y*y*", &rows, &nulls, &offsets, &data)));
    Status status = put_parts((size_t)rows, slice_of_buffer(&nulls), slice_of_buffer(&offsets),
                              slice_of_buffer(&data), out);
    PyBuffer_Release(&nulls);
    PyBuffer_Release(&offsets);
    PyBuffer_Release(&data);
    return status;
}

/* Appends a whole column at once, or else gives the list of its values in `*items`. */
static Status put_or_list(PyObject *unpacked, ColumnBuilder *out, PyObject **items) {
    if (PyList_Check(unpacked)) {
        *items = Py_NewRef(unpacked);
        return OK;
    }
    if (PyTuple_Check(unpacked))
        return put_buffers(unpacked, out);
    OWNED producer = attribute_of(unpacked, "producer");
    bool fits = false;
    TRY(producer ? arrow_import(producer, out, &fits) : FAIL_FUNCTION);
    *items = fits ? NULL : PyObject_CallMethod(unpacked, "values", NULL);
    return status_of(fits || *items);
}

/* One column of the result: the whole of it, or an element of a frame's Tuple. */
typedef struct Part {
    Codec *codec;
    const Type *tuple; /* The frame's, or NULL. */
    ColumnBuilder *out;
    PyObject *items;     /* Its values, unless they all fitted at once. */
    ColumnBuilder aside; /* Where those then wait while the other parts go row by row. */
    ColumnView waiting;
} Part;

static ALWAYS_INLINE Status put_item(Part *part, size_t row, Buffer *scratch) {
    ColumnBuilder *out = part->out;
    if (UNLIKELY((Py_ssize_t)row >= PyList_GET_SIZE(part->items)))
        return REFUSE("the list changed while it was being encoded");
    OWNED item = Py_NewRef(PyList_GET_ITEM(part->items, (Py_ssize_t)row));
    if (!layout_is_flat(out->layout)) {
        scratch->size = 0;
        TRY(codec_encode(part->codec, item, scratch));
        builder_read_value(out, &(Cursor){buffer_slice(scratch).data});
        return OK;
    }
    TRY(codec_encode(part->codec, item, &out->data));
    if (out->width)
        out->rows++;
    else
        builder_end_value(out);
    return OK;
}

static COLD void add_to_path(const Part *part, size_t index, size_t row) {
    if (part->tuple && type_has_field_names(part->tuple))
        error_path_prepend(".%s", part->tuple->children[index].name);
    else if (part->tuple)
        error_path_prepend("[%zu]", index);
    error_path_prepend("[%zu]", row);
}

static ALWAYS_INLINE Status put_row(Part *parts, size_t count, size_t row, Buffer *scratch) {
    for (size_t i = 0; i < count; i++) {
        if (!parts[i].items) {
            builder_copy_rows(parts[i].out, &parts[i].waiting, row, 1);
        } else if (UNLIKELY(put_item(&parts[i], row, scratch) != OK)) {
            add_to_path(&parts[i], i, row);
            return FAIL_FUNCTION;
        }
    }
    return OK;
}

static void set_aside(Part *part, size_t before, size_t rows) {
    ColumnView view = builder_view(part->out);
    builder_open(&part->aside, view.type);
    builder_copy_rows(&part->aside, &view, before, rows);
    builder_cut(part->out, before);
    part->waiting = builder_view(&part->aside);
}

static Status put_rows(Part *parts, size_t count, size_t before, size_t rows, ColumnBuilder *out,
                       RowErrorHandler *on_row_error) {
    for (size_t i = 0; i < count; i++)
        if (!parts[i].items)
            set_aside(&parts[i], before, rows);
    Buffer scratch = {0};
    size_t row = 0;
    for (; row < rows; row++) {
        Status status =
            count == 1 ? put_row(parts, 1, row, &scratch) : put_row(parts, count, row, &scratch);
        if (UNLIKELY(status != OK)) {
            builder_cut(out, before + row);
            if (!on_row_error || !on_row_error->answer(on_row_error, row, out))
                break;
        }
        out->rows = before + row + 1; /* A frame's Tuple does not count its own rows. */
    }
    buffer_free(&scratch);
    return status_of(row == rows);
}

static BatchOutcome refuse_count(size_t found, size_t rows) {
    error_set("the function returned %zu value%s for %zu row%s", found, found == 1 ? "" : "s", rows,
              rows == 1 ? "" : "s");
    raise_status(FAIL_FUNCTION);
    return BATCH_WRONG_SHAPE;
}

static BatchOutcome put_columns(Part *parts, PyObject *const *columns, size_t count, size_t rows,
                                ColumnBuilder *out, RowErrorHandler *on_row_error) {
    size_t before = out->rows;
    bool has_items = false;
    for (size_t i = 0; i < count; i++) {
        Part *part = &parts[i];
        if (put_or_list(columns[i], part->out, &part->items) != OK)
            return BATCH_FAILED;
        size_t found =
            part->items ? (size_t)PyList_GET_SIZE(part->items) : part->out->rows - before;
        if (rows != ANY_ROWS && found != rows)
            return refuse_count(found, rows);
        rows = found;
        has_items |= part->items != NULL;
    }
    if (has_items && put_rows(parts, count, before, rows, out, on_row_error) != OK)
        return BATCH_FAILED;
    out->rows = before + rows;
    return BATCH_DONE;
}

/* The pending exception says which failure it is. */
static BatchOutcome failure_of_unpack(void) {
    OWNED exception = exception_take();
    bool has_wrong_shape = has_attribute(exception, "has_wrong_shape");
    PyErr_Restore(Py_NewRef((PyObject *)Py_TYPE(exception)), Py_NewRef(exception),
                  PyException_GetTraceback(exception));
    return has_wrong_shape ? BATCH_WRONG_SHAPE : BATCH_FAILED;
}

BatchOutcome batch_encode(Codec *codec, PyObject *column, size_t rows, ColumnBuilder *out,
                          RowErrorHandler *on_row_error) {
    OWNED unpacked = PyList_CheckExact(column)
                         ? Py_NewRef(column)
                         : python_call("chudf._batch.results", "unpack", "(ONn)", column,
                                       type_to_object(codec->type), (Py_ssize_t)rows);
    if (!unpacked)
        return failure_of_unpack();
    bool is_frame = PyDict_Check(unpacked);
    OWNED fields = is_frame ? PyDict_Values(unpacked) : NULL;
    if (is_frame && !fields)
        return BATCH_FAILED;
    size_t count = is_frame ? out->child_count : 1, before = out->rows;
    Codec *tuple = is_frame && codec_is_adapted(codec) ? codec->children[0] : codec;
    Part *parts = NEW(Part, count);
    for (size_t i = 0; i < count; i++)
        parts[i] =
            is_frame
                ? (Part){.codec = tuple->children[i], .tuple = out->type, .out = &out->children[i]}
                : (Part){.codec = codec, .out = out};
    BatchOutcome outcome = put_columns(parts, is_frame ? PySequence_Fast_ITEMS(fields) : &unpacked,
                                       count, rows, out, on_row_error);
    if (outcome != BATCH_DONE)
        builder_cut(out, before);
    for (size_t i = 0; i < count; i++) {
        Py_XDECREF(parts[i].items);
        builder_close(&parts[i].aside);
    }
    free(parts);
    return outcome;
}
