/* From views to the columns that a function takes. */
#include "chudf/values/batch.h"

#include "chudf/runtime/calls.h"
#include "chudf/values/batch/arrow.h"
#include "chudf/values/batch/blanks.h"
#include "chudf/values/batch/loans.h"

bool batch_reader_open(BatchReader *reader, PyObject *binding) {
    OWNED answer = python_call("chudf._batch", "reader", "(O)", binding);
    int handover;
    if (!answer || !PyArg_ParseTuple(answer, "Oi", &reader->wrap, &handover))
        return false;
    reader->wrap = reader->wrap == Py_None ? NULL : Py_NewRef(reader->wrap);
    reader->handover = (Handover)handover;
    return true;
}

static PyObject *new_bytes(size_t size, uint8_t **data) {
    PyObject *bytes = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)size);
    *data = bytes ? (uint8_t *)PyByteArray_AS_STRING(bytes) : NULL;
    return bytes;
}

static PyObject *fixed_data(const ColumnView *view, size_t first, size_t rows, PyObject *block) {
    Slice data = view_flat_values(view, first, rows);
    if (shared_block_can_lend(block, data, view->width))
        return shared_block_view(block, data);
    return PyByteArray_FromStringAndSize((const char *)data.data, (Py_ssize_t)data.size);
}

/* What lies under a NULL. Code that drops a mask must not find a plausible number there. */
static uint64_t blank_of(const Type *type) {
    if (type->kind != TYPE_FLOAT)
        return 0;
    return type->width == 8 ? 0x7FF8000000000000 : type->width == 4 ? 0x7FC00000 : 0x7FC0; /* NaN */
}

/* NumPy's bools must be 0 or 1. This turns eight flags at a time. */
static void copy_as_bools(uint8_t *to, const uint8_t *flags, size_t rows) {
    const uint64_t low_bits = 0x7F7F7F7F7F7F7F7F;
    size_t row = 0;
    for (; row + sizeof low_bits <= rows; row += sizeof low_bits) {
        uint64_t eight = load_unsigned(flags + row, sizeof eight);
        eight = ((((eight & low_bits) + low_bits) | eight) & ~low_bits) >> 7;
        memcpy(to + row, &eight, sizeof eight);
    }
    for (; row < rows; row++)
        to[row] = flags[row] != 0;
}

static PyObject *wrap_nullable(PyObject *wrap, const ColumnView *view, size_t first, size_t rows,
                               PyObject *block) {
    const ColumnView *values = view->children;
    uint8_t *nulls;
    OWNED null_bytes = new_bytes(rows, &nulls);
    OWNED data = null_bytes ? fixed_data(values, first, rows, block) : NULL;
    Py_buffer buffer;
    if (!data || PyObject_GetBuffer(data, &buffer, PyBUF_WRITABLE) < 0)
        return NULL;
    copy_as_bools(nulls, view->data + first, rows);
    blank_nulls(buffer.buf, nulls, rows, values->width, blank_of(values->type));
    PyBuffer_Release(&buffer);
    return PyObject_CallFunctionObjArgs(wrap, null_bytes, Py_None, data, NULL);
}

static PyObject *wrap_arrays(PyObject *wrap, const ColumnView *view, size_t first, size_t rows,
                             PyObject *block) {
    uint8_t *offsets;
    OWNED offset_bytes = new_bytes((rows + 1) * sizeof(uint64_t), &offsets);
    if (!offset_bytes)
        return NULL;
    size_t start = view_start(view, first);
    for (size_t row = 0; row <= rows; row++) {
        uint64_t offset = view_start(view, first + row) - start;
        memcpy(offsets + row * sizeof offset, &offset, sizeof offset);
    }
    OWNED data = fixed_data(view->children, start, view_start(view, first + rows) - start, block);
    return data ? PyObject_CallFunctionObjArgs(wrap, Py_None, offset_bytes, data, NULL) : NULL;
}

static PyObject *wrap_buffers(PyObject *wrap, const ColumnView *view, size_t first, size_t rows,
                              PyObject *block) {
    if (view->layout == LAYOUT_NULLABLE)
        return wrap_nullable(wrap, view, first, rows, block);
    if (view->layout == LAYOUT_ARRAY)
        return wrap_arrays(wrap, view, first, rows, block);
    OWNED data = fixed_data(view, first, rows, block);
    return data ? PyObject_CallFunctionObjArgs(wrap, Py_None, Py_None, data, NULL) : NULL;
}

static PyObject *list_of(Codec *codec, const ColumnView *view, size_t first, size_t rows) {
    Buffer scratch = {0};
    Cursor at = view_values(view, first, rows, &scratch).data;
    PyObject *list = codec_decode_list(codec, &at, rows);
    buffer_free(&scratch);
    return list;
}

PyObject *batch_decode(const BatchReader *reader, Codec *codec, const ColumnView *view,
                       size_t first, size_t rows, PyObject *block) {
    if (reader->handover == HANDOVER_BUFFERS)
        return wrap_buffers(reader->wrap, view, first, rows, block);
    if (reader->handover == HANDOVER_ARROW) {
        OWNED schema = arrow_schema_capsule(codec->type);
        OWNED array = schema ? arrow_array_capsule(codec, view, first, rows, block) : NULL;
        return array ? PyObject_CallFunctionObjArgs(reader->wrap, schema, array, NULL) : NULL;
    }
    OWNED list = list_of(codec, view, first, rows);
    return list && reader->wrap ? PyObject_CallOneArg(reader->wrap, list) : disown(&list);
}
