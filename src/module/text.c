/* The functions behind literals and other text. */
#include "chudf/module/module.h"

#include "chudf/base/time_text.h"
#include "chudf/runtime/calls.h"
#include "chudf/runtime/exceptions.h"
#include "chudf/text/read.h"
#include "chudf/text/scalar.h"
#include "chudf/types/layout.h"
#include "chudf/values/type_handle.h"

static Slice slice_of_bytes(PyObject *bytes) {
    return (Slice){(const uint8_t *)PyBytes_AS_STRING(bytes), (size_t)PyBytes_GET_SIZE(bytes)};
}

static PyObject *bytes_of(Slice slice) {
    return PyBytes_FromStringAndSize((const char *)slice.data, (Py_ssize_t)slice.size);
}

/* The UTF-8 of a str, for "O&". */
typedef struct Utf8 {
    Slice bytes;
    PyObject *owner;
} Utf8;

static void release_utf8(Utf8 *text) { Py_XDECREF(text->owner); }
#define UTF8 __attribute__((cleanup(release_utf8))) Utf8

static int to_utf8(PyObject *object, Utf8 *text) {
    return PyUnicode_Check(object) ? text_bytes(object, &text->bytes, &text->owner)
                                   : PyErr_BadArgument();
}

static int to_type(PyObject *object, const Type **type) {
    return (*type = type_from_object(object)) != NULL;
}

static PyObject *read_with(Status (*read)(const Type *, Slice, Buffer *), PyObject *arguments) {
    UTF8 text = {0};
    const Type *type;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_utf8, &text, to_type, &type))
        return NULL;
    Buffer value = {0};
    PyObject *bytes = read(type, text.bytes, &value) == OK ? bytes_of(buffer_slice(&value))
                                                           : raise_status(FAIL_INPUT);
    buffer_free(&value);
    return bytes;
}

static PyObject *read_literal(PyObject *Py_UNUSED(module), PyObject *arguments) {
    return read_with(text_read_parameter, arguments);
}

/* A file may have spaces around a number, or hexadecimal digits, but a CAST takes neither. */
static Status cast_scalar(const Type *type, Slice text, Buffer *out) {
    bool is_bool = slice_is_any_case(text, "true") || slice_is_any_case(text, "false");
    if (!type_is_scalar(type) || (type_is_number(type) && !is_bool && !text_is_number(text)))
        return FAIL(FAIL_INPUT, "the text is no %s", type->name);
    return scalar_read(type, text, true, out);
}

static PyObject *cast_text(PyObject *Py_UNUSED(module), PyObject *arguments) {
    return read_with(cast_scalar, arguments);
}

static PyObject *literal_type(PyObject *Py_UNUSED(module), PyObject *object) {
    UTF8 text = {0};
    const Type *type;
    if (!to_utf8(object, &text))
        return NULL;
    Status status = text_infer_parameter(text.bytes, &type);
    return status == OK ? type_to_object(type) : raise_status(status);
}

static PyObject *write_literal(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const Type *type;
    PyObject *data;
    if (!PyArg_ParseTuple(arguments, "O&S", to_type, &type, &data))
        return NULL;
    Reader reader = reader_from_memory(slice_of_bytes(data));
    Buffer text = {0};
    Status status = value_check(&reader, type);
    if (status == OK)
        status = text_write(type, &reader.mark, STYLE_LITERAL, &text);
    PyObject *literal = status == OK ? text_from_bytes(buffer_slice(&text)) : raise_status(status);
    buffer_free(&text);
    return literal;
}

static PyObject *split_moment(PyObject *Py_UNUSED(module), PyObject *object) {
    UTF8 text = {0};
    Moment moment;
    if (!to_utf8(object, &text))
        return NULL;
    const char *problem = moment_parse(text.bytes, &moment);
    if (problem)
        return PyErr_Format(PyExc_ValueError, "%s", problem);
    return Py_BuildValue("(LIN)", (long long)moment.clock.whole, moment.clock.nanoseconds,
                         moment.has_offset ? PyLong_FromLong(moment.offset) : Py_NewRef(Py_None));
}

static PyObject *split_span(PyObject *Py_UNUSED(module), PyObject *object) {
    UTF8 text = {0};
    Seconds span;
    if (!to_utf8(object, &text))
        return NULL;
    const char *problem = span_parse(text.bytes, &span);
    return problem ? PyErr_Format(PyExc_ValueError, "%s", problem)
                   : Py_BuildValue("(LI)", (long long)span.whole, span.nanoseconds);
}

Status python_zone_offset(const char *zone, int64_t instant, int32_t *offset) {
    OWNED seconds = python_call("chudf._values.zones", "offset_at", "(NL)", optional_text(zone),
                                (long long)instant);
    if (!seconds)
        return exception_to_status(NULL);
    *offset = (int32_t)PyLong_AsLong(seconds);
    return OK;
}

static PyObject *default_value(PyObject *Py_UNUSED(module), PyObject *object) {
    const Type *type = type_from_object(object);
    if (!type)
        return NULL;
    Buffer value = {0};
    value_put_default(&value, type);
    PyObject *bytes = bytes_of(buffer_slice(&value));
    buffer_free(&value);
    return bytes;
}

static PyObject *count_values(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *object, *data;
    if (!PyArg_ParseTuple(arguments, "OS", &object, &data))
        return NULL;
    const Type *type = type_from_object(object);
    if (!type)
        return NULL;
    if (type->min_size == 0)
        return raise_status(FAIL(FAIL_USAGE, "rows of %s take no bytes to count", type->name));
    Reader reader = reader_from_memory(slice_of_bytes(data));
    size_t count = 0;
    for (; reader_available(&reader); count++) {
        Status status = value_check(&reader, type);
        if (status != OK)
            return raise_status(status);
    }
    return PyLong_FromSize_t(count);
}

PyMethodDef TEXT_FUNCTIONS[] = {
    {"read_literal", read_literal, METH_VARARGS, NULL},
    {"write_literal", write_literal, METH_VARARGS, NULL},
    {"literal_type", literal_type, METH_O, NULL},
    {"cast_text", cast_text, METH_VARARGS, NULL},
    {"split_moment", split_moment, METH_O, NULL},
    {"split_span", split_span, METH_O, NULL},
    {"default_value", default_value, METH_O, NULL},
    {"count_values", count_values, METH_VARARGS, NULL},
    {0},
};
