/* What a table function may return, and what it may yield as a row. */
#pragma once

#include "chudf/values/classes.h"

PyObject *iterate_other_rows(const Codec *row, PyObject *result);

/* An iterator over the rows in a function's result. `row` is the converter of one row.
 * NULL, with an exception set, for a result that holds no rows. */
static inline PyObject *iterate_rows(const Codec *row, PyObject *result) {
    return LIKELY(PyGen_CheckExact(result)) ? Py_NewRef(result) : iterate_other_rows(row, result);
}

bool wrapper_holds_rows(const Codec *row, PyObject *wrapper);

/* Whether what a function yielded is a frame of many rows, which batch_encode takes. */
static inline bool holds_rows(const Codec *row, PyObject *value) {
    return !PyTuple_CheckExact(value) && UNLIKELY(class_kind(value) == CLASS_WRAPPER) &&
           wrapper_holds_rows(row, value);
}

/* For a table of one scalar column: whether a row is just its value, with no record around it. */
static inline bool is_bare_value(PyObject *row) {
    if (PyUnicode_Check(row) || PyLong_Check(row))
        return true;
    if (PyTuple_Check(row) || PyList_Check(row) || PyDict_Check(row))
        return false;
    ClassKind kind = class_kind(row);
    return !is_record_kind(kind) && !(is_wrapping_kind(kind) && wrapper_is("is_row", row));
}
