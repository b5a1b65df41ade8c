#include "chudf/values/form.h"

#include "chudf/runtime/calls.h"

const char *const FORM_KIND_NAMES[] = {
    [FORM_PLAIN] = "plain",     [FORM_BYTES] = "bytes",   [FORM_TEXT] = "text",
    [FORM_UTF8] = "utf8",       [FORM_NUMBER] = "number", [FORM_ENUM] = "enum",
    [FORM_TUPLE] = "tuple",     [FORM_BUFFER] = "buffer", [FORM_RECORD] = "record",
    [FORM_PAIRS] = "pairs",     [FORM_LAZY] = "lazy",     [FORM_TAGGED] = "tagged",
    [FORM_COLUMNS] = "columns",
};

static bool read_field(PyObject *object, const char *name, PyObject **field) {
    *field = attribute_of(object, name);
    return *field != NULL;
}

static bool read_function(PyObject *object, const char *name, PyObject **field) {
    bool found = read_field(object, name, field);
    if (*field == Py_None)
        Py_CLEAR(*field);
    return found;
}

bool form_read(PyObject *object, Form *form) {
    *form = (Form){.kind = FORM_PLAIN};
    if (!object || object == Py_None)
        return true;
    OWNED code = attribute_of(object, "code");
    long kind = code ? PyLong_AsLong(code) : -1;
    if (kind == -1)
        return false;
    form->kind = (FormKind)kind;
    return read_field(object, "children", &form->children) &&
           read_field(object, "target", &form->target) &&
           read_field(object, "names", &form->names) && read_field(object, "as_is", &form->as_is) &&
           read_function(object, "after", &form->after) &&
           read_function(object, "before", &form->before);
}

void form_release(Form *form) {
    Py_CLEAR(form->children);
    Py_CLEAR(form->target);
    Py_CLEAR(form->names);
    Py_CLEAR(form->as_is);
    Py_CLEAR(form->after);
    Py_CLEAR(form->before);
}

PyObject *form_child(const Form *form, size_t index) {
    bool given = form->children && (Py_ssize_t)index < PyTuple_GET_SIZE(form->children);
    return given ? PyTuple_GET_ITEM(form->children, (Py_ssize_t)index) : NULL;
}
