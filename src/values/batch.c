/* A dense column is (nulls, offsets, data), of which the first two may be None. It stands for a
 * fixed-width type, a String or an Array of a fixed-width type, any of them Nullable. */
#include "chudf/values/batch.h"

#include "chudf/runtime/calls.h"
#include "chudf/values/type_handle.h"

bool batch_reader_open(BatchReader *reader, PyObject *column) {
    OWNED answer = python_call("chudf._batch", "reader", "(O)", column);
    int is_dense;
    if (!answer || !PyArg_ParseTuple(answer, "Op", &reader->wrap, &is_dense))
        return false;
    reader->wrap = reader->wrap == Py_None ? NULL : Py_NewRef(reader->wrap);
    reader->is_dense = is_dense;
    return true;
}

/* The bytes of one fixed-width value, or of one of the elements that the offsets count. */
static size_t element_width(const Type *inner) {
    return inner->width                 ? inner->width
           : inner->kind == TYPE_STRING ? 1
                                        : type_child(inner, 0)->width;
}

static PyObject *new_bytes(size_t size, uint8_t **data) {
    PyObject *bytes = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)size);
    *data = bytes ? (uint8_t *)PyByteArray_AS_STRING(bytes) : NULL;
    return bytes;
}

static PyObject *split(const BatchReader *reader, const Type *type, Slice values, size_t rows) {
    const Type *inner = type_without_null(type);
    size_t width = element_width(inner);
    uint8_t *nulls = NULL, *offsets = NULL, *data;
    OWNED null_bytes = inner != type ? new_bytes(rows, &nulls) : Py_NewRef(Py_None);
    OWNED offset_bytes =
        inner->width ? Py_NewRef(Py_None) : new_bytes((rows + 1) * sizeof(uint64_t), &offsets);
    OWNED data_bytes = new_bytes(inner->width ? rows * width : values.size, &data);
    if (!null_bytes || !offset_bytes || !data_bytes)
        return NULL;
    Cursor at = values.data;
    uint64_t elements = 0;
    for (size_t row = 0; row < rows; row++) {
        if (offsets)
            memcpy(offsets + row * sizeof elements, &elements, sizeof elements);
        bool is_null = nulls && (nulls[row] = cursor_byte(&at));
        size_t count = !offsets ? 1 : is_null ? 0 : cursor_leb128(&at);
        if (is_null)
            memset(data + elements * width, 0, count * width);
        else
            slice_copy_to(data + elements * width,
                          (Slice){cursor_take(&at, count * width), count * width});
        elements += count;
    }
    if (offsets)
        memcpy(offsets + rows * sizeof elements, &elements, sizeof elements);
    if (PyByteArray_Resize(data_bytes, (Py_ssize_t)(elements * width)) < 0)
        return NULL;
    return PyObject_CallFunctionObjArgs(reader->wrap, null_bytes, offset_bytes, data_bytes, NULL);
}

static PyObject *view_or_copy(Slice bytes, PyObject *block) {
    return block ? shared_block_view(block, bytes)
                 : PyByteArray_FromStringAndSize((const char *)bytes.data, (Py_ssize_t)bytes.size);
}

PyObject *batch_decode_split(const BatchReader *reader, Slice offsets, Slice elements,
                             PyObject *block) {
    return PyObject_CallFunction(reader->wrap, "ONN", Py_None, view_or_copy(offsets, NULL),
                                 view_or_copy(elements, block));
}

PyObject *batch_decode(const BatchReader *reader, Codec *codec, Slice values, size_t rows,
                       PyObject *block) {
    if (!reader->is_dense) {
        OWNED list = codec_decode_list(codec, &values.data, rows);
        return list && reader->wrap ? PyObject_CallOneArg(reader->wrap, list) : disown(&list);
    }
    if (!codec->type->width)
        return split(reader, codec->type, values, rows);
    OWNED data = view_or_copy(values, block);
    return data ? PyObject_CallFunctionObjArgs(reader->wrap, Py_None, Py_None, data, NULL) : NULL;
}

static Status check_count(Py_ssize_t count, size_t rows) {
    if ((size_t)count != rows)
        return REFUSE("the function returned %zd value%s for %zu row%s", count,
                      count == 1 ? "" : "s", rows, rows == 1 ? "" : "s");
    return OK;
}

static Status join(const Type *type, const Py_buffer *nulls, const Py_buffer *offsets,
                   const Py_buffer *data, size_t rows, Buffer *out) {
    const Type *inner = type_without_null(type);
    size_t width = element_width(inner);
    size_t elements = (size_t)data->len / width;
    bool consistent =
        (!nulls->len || ((size_t)nulls->len == rows && inner != type)) &&
        (inner->width ? elements == rows : (size_t)offsets->len == (rows + 1) * sizeof(uint64_t));
    if (consistent && type->width) {
        buffer_append(out, data->buf, rows * width);
        return OK;
    }
    const uint8_t *bounds = offsets->buf;
    for (size_t row = 0; consistent && row < rows; row++) {
        bool is_null = nulls->len && ((const uint8_t *)nulls->buf)[row];
        if (inner != type)
            buffer_put_byte(out, is_null);
        if (is_null)
            continue;
        uint64_t start =
            inner->width ? row : load_unsigned(bounds + row * sizeof start, sizeof start);
        uint64_t end =
            inner->width ? row + 1 : load_unsigned(bounds + (row + 1) * sizeof end, sizeof end);
        consistent = start <= end && end <= elements &&
                     (inner->kind != TYPE_QBIT || end - start == inner->dimension);
        if (!inner->width)
            buffer_put_leb128(out, end - start);
        if (consistent)
            buffer_append(out, (const uint8_t *)data->buf + start * width, (end - start) * width);
    }
    return consistent ? OK : REFUSE("the column's shape does not fit %.200s", type->name);
}

Status batch_encode(Codec *codec, PyObject *column, size_t rows, Buffer *out) {
    OWNED plain = PyList_CheckExact(column) ? Py_NewRef(column)
                                            : python_call("chudf._batch", "unpack", "(ON)", column,
                                                          type_to_object(codec->type));
    TRY(status_of(plain));
    if (PyList_Check(plain)) {
        TRY(check_count(PyList_GET_SIZE(plain), rows));
        return codec_encode_items(codec, plain, out);
    }
    Py_ssize_t count;
    Py_buffer nulls, offsets, data;
    TRY(status_of(PyArg_ParseTuple(plain, "ny*y*y*", &count, &nulls, &offsets, &data)));
    Status status = check_count(count, rows);
    if (status == OK)
        status = join(codec->type, &nulls, &offsets, &data, rows, out);
    PyBuffer_Release(&nulls);
    PyBuffer_Release(&offsets);
    PyBuffer_Release(&data);
    return status;
}
