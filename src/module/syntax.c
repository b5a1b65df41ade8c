/* Parsing and quoting, for the Python side. */
#include "chudf/module/module.h"

#include "chudf/base/scanner.h"
#include "chudf/runtime/calls.h"
#include "chudf/runtime/exceptions.h"
#include "chudf/types/parse.h"
#include "chudf/values/type_handle.h"

static bool read_text(PyObject *object, Slice *text, PyObject **owner) {
    if (!PyUnicode_Check(object)) {
        PyErr_SetString(PyExc_TypeError, "expected a str");
        return false;
    }
    return text_bytes(object, text, owner);
}

static PyObject *parse_type(PyObject *Py_UNUSED(module), PyObject *object) {
    OWNED owner = NULL;
    Slice text;
    const Type *type;
    if (!read_text(object, &text, &owner))
        return NULL;
    return type_parse(text, &type) == OK ? type_to_object(type) : raise_status(FAIL_USAGE);
}

static PyObject *parse_fields(PyObject *Py_UNUSED(module), PyObject *object) {
    OWNED owner = NULL;
    Slice text;
    if (!read_text(object, &text, &owner))
        return NULL;
    FieldList fields = {0};
    PyObject *list = type_parse_fields(text, &fields) == OK ? fields_to_object(&fields)
                                                            : raise_status(FAIL_USAGE);
    field_list_free(&fields);
    return list;
}

static PyObject *take_text(Buffer *buffer) {
    PyObject *text = text_from_bytes(buffer_slice(buffer));
    buffer_free(buffer);
    return text;
}

static PyObject *quote_identifier(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *name;
    if (!PyArg_ParseTuple(arguments, "s", &name))
        return NULL;
    Buffer quoted = {0};
    put_identifier(&quoted, name);
    return take_text(&quoted);
}

static PyObject *quote_string(PyObject *Py_UNUSED(module), PyObject *object) {
    OWNED owner = NULL;
    Slice text;
    if (!read_text(object, &text, &owner))
        return NULL;
    Buffer quoted = {0};
    put_quoted(&quoted, text, '\'');
    return take_text(&quoted);
}

PyMethodDef SYNTAX_FUNCTIONS[] = {
    {"parse_type", parse_type, METH_O, NULL},
    {"parse_fields", parse_fields, METH_O, NULL},
    {"quote_identifier", quote_identifier, METH_VARARGS, NULL},
    {"quote_string", quote_string, METH_O, NULL},
    {0},
};
