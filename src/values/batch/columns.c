/* An Array as whole columns: an aggregate's group, or a frame or a Series that is one value.
 *
 * The form's target is a chudf._values.forms.Binding for each element of the Tuple inside, and
 * whether rows that hold a NULL are left out. In that case the bindings' types are not Nullable.
 * One binding of the Array's own element type takes the elements as they are, Tuples or not.
 * A result is encoded as a batch's is, whatever the Array holds. */
#include "chudf/values/batch.h"

#include "chudf/base/memory.h"
#include "chudf/types/layout.h"
#include "chudf/values/families.h"

typedef struct GroupColumn {
    BatchReader reader;
    Codec *codec;
} GroupColumn;

typedef struct ColumnsCodec {
    Codec base;
    GroupColumn *columns;
    size_t count;
    int drops_null;
} ColumnsCodec;

static bool take_row_with_null(Cursor *at, const Type *row) {
    bool has_null = false;
    for (size_t i = 0; i < row->child_count; i++) {
        has_null |= value_is_null(*at, type_child(row, i));
        value_take(at, type_child(row, i));
    }
    return has_null;
}

static void read_rows_without_null(ColumnBuilder *rows, Cursor *at, size_t count) {
    Cursor run = *at;
    size_t run_length = 0;
    for (size_t row = 0; row < count; row++) {
        if (!take_row_with_null(at, rows->type)) {
            run_length++;
            continue;
        }
        builders_read_rows(rows, 1, &run, run_length);
        run = *at;
        run_length = 0;
    }
    builders_read_rows(rows, 1, &run, run_length);
}

static PyObject *take_column(const ColumnsCodec *self, size_t index, ColumnBuilder *builder) {
    const GroupColumn *column = &self->columns[index];
    ColumnView view = builder_view(builder);
    const ColumnView *values =
        self->drops_null && view.layout == LAYOUT_NULLABLE ? view.children : &view;
    PyObject *block = shared_block_of_builder(&column->reader, builder);
    PyObject *made = PyErr_Occurred() ? NULL
                                      : batch_decode(&column->reader, column->codec, values, 0,
                                                     view.rows, block);
    shared_block_close_builder(&block, builder);
    builder_close(builder);
    return made;
}

static PyObject *decode_columns(Codec *codec, Cursor *at) {
    const ColumnsCodec *self = (ColumnsCodec *)codec;
    size_t count = cursor_leb128(at);
    ColumnBuilder rows;
    builder_open(&rows, type_child(codec->type, 0));
    if (self->drops_null)
        read_rows_without_null(&rows, at, count);
    else
        builders_read_rows(&rows, 1, at, count);
    bool is_whole = self->count == 1 && self->columns->codec->type == rows.type;
    ColumnBuilder *parts = is_whole ? &rows : rows.children;
    PyObject *columns = PyList_New(0);
    for (size_t i = 0; columns && i < self->count; i++) {
        OWNED column = take_column(self, i, &parts[i]);
        if (!column || PyList_Append(columns, column) < 0)
            Py_CLEAR(columns);
    }
    builder_close(&rows);
    return columns;
}

static Status encode_columns(Codec *codec, PyObject *value, Buffer *out) {
    bool is_plain = !is_wrapping_kind(class_kind(value));
    ColumnBuilder rows;
    builder_open(&rows, type_child(codec->type, 0));
    BatchOutcome outcome = batch_encode(codec->children[0], value, ANY_ROWS, &rows, NULL);
    size_t start = out->size;
    ColumnView view = builder_view(&rows);
    buffer_put_leb128(out, view.rows);
    views_write_rows(&view, 1, 0, view.rows, out);
    builder_close(&rows);
    /* The message of a batch suits a frame with the wrong columns, but not None or a number. */
    if (outcome == BATCH_WRONG_SHAPE && is_plain)
        return unwrap_or_refuse(codec, value, out);
    return outcome == BATCH_DONE ? check_result_size(out, start) : FAIL_FUNCTION;
}

static Status prepare(Codec *codec, const Form *form) {
    ColumnsCodec *self = (ColumnsCodec *)codec;
    codec->decode = decode_columns;
    codec->encode = encode_columns;
    TRY(prepare_children(codec, form, TRAIT_NONE, TRAIT_NONE));
    PyObject *bindings;
    TRY(status_of(
        PyArg_ParseTuple(form->target, "O!p", &PyList_Type, &bindings, &self->drops_null)));
    self->count = (size_t)PyList_GET_SIZE(bindings);
    self->columns = NEW(GroupColumn, self->count);
    for (size_t i = 0; i < self->count; i++) {
        PyObject *binding = PyList_GET_ITEM(bindings, (Py_ssize_t)i);
        TRY(status_of(batch_reader_open(&self->columns[i].reader, binding)));
        self->columns[i].codec = codec_of_binding(binding, TRAIT_NONE);
        TRY(status_of(self->columns[i].codec));
    }
    return OK;
}

static void release(Codec *codec) {
    ColumnsCodec *self = (ColumnsCodec *)codec;
    for (size_t i = 0; i < self->count; i++) {
        Py_XDECREF(self->columns[i].reader.wrap);
        codec_free(self->columns[i].codec);
    }
    free(self->columns);
}

const CodecFamily COLUMNS_CODECS = {sizeof(ColumnsCodec), prepare, release};
