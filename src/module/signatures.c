/* YQL signatures, for the Python side. */
#include "chudf/module/module.h"

#include "chudf/runtime/calls.h"
#include "chudf/runtime/exceptions.h"
#include "chudf/types/signature.h"
#include "chudf/values/type_handle.h"

static PyObject *children_of(const YqlType *node, PyObject *class) {
    OWNED children = PyList_New(0);
    for (size_t i = 0; children && i < node->child_count; i++) {
        const YqlType *child = &node->children[i];
        OWNED below = children_of(child, class);
        OWNED made =
            below ? PyObject_CallFunction(class, "sNNO", child->family, type_to_object(child->type),
                                          optional_text(child->name), below)
                  : NULL;
        if (!made || PyList_Append(children, made) < 0)
            return NULL;
    }
    return disown(&children);
}

static PyObject *parse_signature(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *object, *class;
    OWNED owner = NULL;
    Slice text;
    if (!PyArg_ParseTuple(arguments, "UO", &object, &class) || !text_bytes(object, &text, &owner))
        return NULL;
    YqlType callable;
    if (signature_parse(text, &callable) != OK) {
        error_prepend("signature: ");
        return raise_status(FAIL_USAGE);
    }
    PyObject *nodes = children_of(&callable, class);
    signature_free(&callable);
    return nodes;
}

static PyObject *summarize(PyObject *Py_UNUSED(module), PyObject *value) {
    return optional_text(value_summary(value));
}

PyMethodDef SIGNATURE_FUNCTIONS[] = {
    {"parse_signature", parse_signature, METH_VARARGS, NULL},
    {"summarize", summarize, METH_O, NULL},
    {0},
};
