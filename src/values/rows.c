#include "chudf/values/rows.h"

#include "chudf/runtime/calls.h"
#include "chudf/values/type_handle.h"

bool wrapper_holds_rows(const Codec *row, PyObject *wrapper) {
    OWNED answer = python_call("chudf._values.libraries", "holds_rows", "(ON)", wrapper,
                               type_to_object(row->type));
    if (!answer)
        PyErr_Clear(); /* The converter then refuses it as one row. */
    return answer == Py_True;
}

PyObject *iterate_other_rows(const Codec *row, PyObject *result) {
    ClassKind kind = class_kind(result);
    if (kind == CLASS_WRAPPER) {
        OWNED rows = python_call("chudf._values.libraries", "table_rows", "(ON)", result,
                                 type_to_object(row->type));
        return rows ? iterate_other_rows(row, rows) : NULL;
    }
    /* Each of these is iterable, but is one value or one row. */
    bool is_single = PyUnicode_Check(result) || PyBytes_Check(result) || PyDict_Check(result) ||
                     kind == CLASS_MODEL;
    PyObject *rows = is_single ? NULL : PyObject_GetIter(result);
    if (rows)
        return rows;
    error_set("a table function yields its rows, but this one returned %s", value_summary(result));
    return raise_status(FAIL_FUNCTION);
}
