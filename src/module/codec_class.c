/* _chudf.Codec, through which the Python side uses the worker's converters. */
#include "chudf/module/module.h"

#include "chudf/types/layout.h"
#include "chudf/values/classes.h"
#include "chudf/values/codec.h"
#include "chudf/values/form.h"
#include "chudf/values/type_handle.h"

typedef struct CodecObject {
    PyObject ob_base;
    Codec *codec;
} CodecObject;

static Codec *codec_of(PyObject *self) { return ((CodecObject *)self)->codec; }

static PyObject *create(PyTypeObject *class, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    PyObject *type_object, *form = NULL;
    if (!PyArg_ParseTuple(arguments, "O|O", &type_object, &form))
        return NULL;
    const Type *type = type_from_object(type_object);
    OWNED self = type ? class->tp_alloc(class, 0) : NULL;
    if (!self)
        return NULL;
    ((CodecObject *)self)->codec = codec_new(type, form, TRAIT_NONE);
    return codec_of(self) ? disown(&self) : NULL;
}

static void destroy(PyObject *self) {
    codec_free(codec_of(self));
    Py_TYPE(self)->tp_free(self);
}

static PyObject *encode(PyObject *self, PyObject *value) {
    Buffer out = {0};
    PyObject *bytes = codec_encode(codec_of(self), value, &out) == OK
                          ? PyBytes_FromStringAndSize((const char *)out.data, (Py_ssize_t)out.size)
                          : exception_add_path();
    buffer_free(&out);
    return bytes;
}

static PyObject *encode_into(PyObject *self, PyObject *arguments) {
    PyObject *values, *target;
    if (!PyArg_ParseTuple(arguments, "O!Y", &PyList_Type, &values, &target))
        return NULL;
    Buffer out = {0};
    Status status = codec_encode_items(codec_of(self), values, &out);
    Py_ssize_t size = PyByteArray_GET_SIZE(target);
    if (PyByteArray_Resize(target, size + (Py_ssize_t)out.size) < 0)
        status = FAIL_FUNCTION;
    else if (out.size)
        memcpy(PyByteArray_AS_STRING(target) + size, out.data, out.size);
    buffer_free(&out);
    error_clear();
    return status == OK ? Py_NewRef(Py_None) : NULL;
}

static bool check_values(const Codec *codec, Slice data, Py_ssize_t count) {
    Reader reader = reader_from_memory(data);
    Status status = OK;
    for (Py_ssize_t i = 0; status == OK && i < count; i++)
        status = value_check(&reader, codec->type);
    if (status == OK && (count < 0 || reader_available(&reader)))
        status = FAIL(FAIL_INPUT, "bytes are left after the last value");
    if (status != OK)
        raise_status(status);
    return status == OK;
}

static PyObject *decode_all(PyObject *self, PyObject *arguments) {
    Py_buffer view;
    Py_ssize_t count;
    if (!PyArg_ParseTuple(arguments, "y*n", &view, &count))
        return NULL;
    Cursor at = view.buf;
    bool valid = check_values(codec_of(self), (Slice){at, (size_t)view.len}, count);
    PyObject *values = valid ? codec_decode_list(codec_of(self), &at, (size_t)count) : NULL;
    PyBuffer_Release(&view);
    error_clear();
    return values;
}

static PyObject *decode(PyObject *self, PyObject *data) {
    Py_buffer view;
    if (PyObject_GetBuffer(data, &view, PyBUF_SIMPLE) < 0)
        return NULL;
    Cursor at = view.buf;
    bool valid = check_values(codec_of(self), (Slice){at, (size_t)view.len}, 1);
    PyObject *value = valid ? codec_decode(codec_of(self), &at) : NULL;
    PyBuffer_Release(&view);
    return value ? value : exception_add_path();
}

static PyMethodDef methods[] = {
    {"encode", encode, METH_O, NULL},
    {"encode_into", encode_into, METH_VARARGS, NULL},
    {"decode", decode, METH_O, NULL},
    {"decode_all", decode_all, METH_VARARGS, NULL},
    {0},
};

static PyTypeObject codec_class = {
    TYPE_OBJECT_HEAD,
    .tp_name = "_chudf.Codec",
    .tp_basicsize = sizeof(CodecObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = create,
    .tp_dealloc = destroy,
    .tp_methods = methods,
};

/* Adds a dict from the names of an enum's constants to their numbers. */
static bool add_enum(PyObject *module, const char *name, const char *const *names, size_t count) {
    OWNED numbers = PyDict_New();
    for (size_t i = 0; numbers && i < count; i++) {
        OWNED number = PyLong_FromSize_t(i);
        if (!number || PyDict_SetItemString(numbers, names[i], number) < 0)
            return false;
    }
    return numbers && PyObject_SetAttrString(module, name, numbers) == 0;
}

bool codec_class_add(PyObject *module) {
    return PyModule_AddType(module, &codec_class) == 0 &&
           add_enum(module, "FORM_KINDS", FORM_KIND_NAMES, FORM_KIND_COUNT) &&
           add_enum(module, "CLASS_KINDS", CLASS_KIND_NAMES, CLASS_KIND_COUNT);
}
