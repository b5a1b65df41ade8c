/* The Python side that a hint or a signature chose for a value. chudf/_values/forms.py says what
 * each kind means. */
#pragma once

#include "chudf/runtime/python.h"

typedef enum FormKind {
    FORM_PLAIN,
    FORM_BYTES,
    FORM_TEXT,
    FORM_UTF8,
    FORM_NUMBER,
    FORM_ENUM,
    FORM_TUPLE,
    FORM_BUFFER,
    FORM_COLUMNS,
    FORM_RECORD,
    FORM_PAIRS,
    FORM_LAZY,
    FORM_TAGGED,
    FORM_KIND_COUNT,
} FormKind;

extern const char *const FORM_KIND_NAMES[FORM_KIND_COUNT];

/* The fields of a chudf._values.forms.Form. They are NULL in the default form. */
typedef struct Form {
    FormKind kind;
    PyObject *children;
    PyObject *target;
    PyObject *names;
    PyObject *as_is;
    PyObject *after; /* These two are also NULL for None. */
    PyObject *before;
} Form;

/* `object` may be None or NULL for the default. Release the form even after a failure. */
bool form_read(PyObject *object, Form *form);
void form_release(Form *form);

/* Borrowed, and NULL for the default. */
PyObject *form_child(const Form *form, size_t index);
