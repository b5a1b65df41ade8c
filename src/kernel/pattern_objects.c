/* The patterns and flags that a function's globals hold. */
#include "chudf/runtime/python.h"

#include "chudf/kernel/patterns.h"
#include "chudf/runtime/calls.h"

static bool is_of_re(PyObject *value, const char *class_name) {
    OWNED class = python_import("re", class_name);
    return (PyObject *)Py_TYPE(value) == class;
}

static bool is_written(PyObject *source, Str text, bool is_bytes) {
    OWNED expected = is_bytes ? PyBytes_FromStringAndSize((const char *)text.data, text.size)
                              : PyUnicode_DecodeUTF8((const char *)text.data, text.size, NULL);
    return expected && Py_TYPE(source) == Py_TYPE(expected) &&
           PyObject_RichCompareBool(source, expected, Py_EQ) == 1;
}

Pattern *rt_re_find(Object object, bool is_bytes, Pattern *const *known) {
    if (!is_of_re(object, "Pattern"))
        return NULL;
    OWNED source = PyObject_GetAttrString(object, "pattern");
    OWNED flags = source ? PyObject_GetAttrString(object, "flags") : NULL;
    for (; flags && *known; known++)
        if (PyLong_AsLong(flags) == (*known)->flags &&
            is_written(source, (*known)->written, is_bytes))
            return *known;
    return NULL;
}

bool rt_re_is_flag(Object object, int64_t flags) {
    return is_of_re(object, "RegexFlag") && PyLong_AsLong(object) == flags;
}
