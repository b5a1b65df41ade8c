/* A query's result as Arrow arrays, in the types in which functions get their columns. */
#include "chudf/module/module.h"

#include "chudf/types/layout.h"
#include "chudf/values/batch/arrow.h"
#include "chudf/values/type_handle.h"

/* Far below the 2^31 bytes that an Arrow array may hold. */
enum { BATCH_BYTES = 1 << 24 };

/* Reads the first rows of `data`, and cuts it down to those. */
static Status read_batch(Slice *data, ColumnBuilder *column) {
    if (column->type->min_size == 0)
        return FAIL(FAIL_USAGE, "rows of %s take no bytes to count", column->type->name);
    Reader reader = reader_from_memory(*data);
    size_t rows = 0, size = 0, width = column->type->width;
    if (width && data->size % width == 0) {
        rows = data->size < BATCH_BYTES + width ? data->size / width : BATCH_BYTES / width + 1;
        size = rows * width;
    } else {
        for (; size < data->size && size < BATCH_BYTES; rows++) {
            TRY(value_check(&reader, column->type));
            size = data->size - reader_available(&reader);
        }
    }
    Cursor at = data->data;
    builders_read_rows(column, 1, &at, rows);
    data->size = size;
    return OK;
}

static PyObject *export_column(Codec *codec, Slice data) {
    ColumnBuilder column;
    builder_open(&column, codec->type);
    Status status = read_batch(&data, &column);
    ColumnView view = builder_view(&column);
    OWNED schema = status == OK ? arrow_schema_capsule(view.type) : raise_status(status);
    OWNED array = schema ? arrow_array_capsule(codec, &view, 0, view.rows, NULL) : NULL;
    builder_close(&column);
    return array ? Py_BuildValue("OOn", schema, array, (Py_ssize_t)data.size) : NULL;
}

static PyObject *export_arrow(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *type_object, *form;
    Py_buffer data;
    if (!PyArg_ParseTuple(arguments, "OOy*", &type_object, &form, &data))
        return NULL;
    const Type *type = type_from_object(type_object);
    Codec *codec = type ? codec_new(type, form, TRAIT_ANY_BYTES) : NULL;
    PyObject *capsules = codec ? export_column(codec, (Slice){data.buf, (size_t)data.len}) : NULL;
    codec_free(codec);
    PyBuffer_Release(&data);
    return capsules;
}

PyMethodDef ARROW_FUNCTIONS[] = {
    {"export_arrow", export_arrow, METH_VARARGS, NULL},
    {0},
};
