/* The kernels' runtime beside a real CPython, which gives the expected values. */
#pragma once

#include "chudf/kernel/host.h"

#include "chudf/kernel/json.h"
#include "chudf/kernel/objects.h"

#include <stdlib.h>

/* CPython stays allocated until the exit. */
__attribute__((visibility("default"))) const char *__asan_default_options(void) { // NOLINT
    return "detect_leaks=0";
}

typedef enum Outcome { HANDED_BACK, AGREED, DIFFERED } Outcome;

/* A new reference to the value of an expression. */
static inline PyObject *evaluate(const char *expression) {
    static PyObject *names;
    if (!names) {
        Py_InitializeEx(0);
        host.held = PyList_New(0);
        names = PyModule_GetDict(PyImport_AddModule("__main__"));
        PyRun_SimpleString("import json, math, zoneinfo\n"
                           "from datetime import *\n"
                           "from decimal import *\n");
    }
    PyObject *value = PyRun_String(expression, Py_eval_input, names, names);
    if (!value) {
        PyErr_Print();
        abort();
    }
    return value;
}

static inline Str str(const char *text) {
    return rt_decode(rt_bytes((const uint8_t *)text, strlen(text)));
}

/* Runs `action` as a row. `expected` is a str, or NULL if CPython raised. */
static inline Outcome compare(PyObject *expected, Str (*action)(const void *), const void *input) {
    static Arena arena;
    PyErr_Clear();
    arena_enter(&arena);
    rt.frames_left = 500;
    rt_release_objects();
    if (_setjmp(host.hand_back))
        return PyErr_Occurred() ? DIFFERED : HANDED_BACK;
    Str found = action(input);
    OWNED text = PyUnicode_DecodeUTF8((const char *)found.data, found.size, NULL);
    if (text && expected && PyUnicode_Compare(text, expected) == 0 &&
        PyUnicode_GET_LENGTH(text) == found.length)
        return AGREED;
    PySys_FormatStderr("the runtime gives %R, and CPython %R\n", text, expected);
    return DIFFERED;
}

static inline Str load_and_dump(const void *input) {
    const Slice *bytes = input;
    Dynamic value;
    if (!rt_json_load(rt_json_decode(rt_bytes(bytes->data, bytes->size)), true, NULL, NULL, NULL,
                      NULL, &value))
        return str("invalid");
    Str usual = rt_json_dump(value, JSON_ONLY_ASCII | JSON_ALLOWS_NAN, str(""), str(", "),
                             str(": "), NULL, NULL);
    Str other = rt_json_dump(value, JSON_SORTS_KEYS | JSON_ALLOWS_NAN | JSON_INDENTS, str(" "),
                             str(","), str(": "), NULL, NULL);
    return rt_str_concatenate(usual, other);
}

static inline Outcome compare_json(Slice bytes) {
    static PyObject *function, *refusal;
    if (!function) {
        function = evaluate("lambda text: json.dumps(value := json.loads(text)) + "
                            "json.dumps(value, ensure_ascii=False, sort_keys=True, indent=1)");
        refusal = evaluate("json.JSONDecodeError");
    }
    OWNED text = PyBytes_FromStringAndSize((const char *)bytes.data, (Py_ssize_t)bytes.size);
    OWNED expected = PyObject_CallOneArg(function, text);
    if (!expected && PyErr_ExceptionMatches(refusal)) {
        PyErr_Clear();
        expected = PyUnicode_FromString("invalid");
    }
    return compare(expected, load_and_dump, &bytes);
}
