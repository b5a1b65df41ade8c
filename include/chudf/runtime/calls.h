/* Small steps between C and Python. Each returns NULL or false with an exception set.
 * They remember the str of each name that they are given, so they may be called for each row. */
#pragma once

#include "chudf/runtime/python.h"

/* module.name, importing the module if need be. */
PyObject *python_import(const char *module, const char *name);

/* module.name(...). `format` is Py_BuildValue's, in parentheses. */
PyObject *python_call(const char *module, const char *name, const char *format, ...);

/* The same with keyword arguments, for which `format` is in braces. */
PyObject *python_call_with_keywords(const char *module, const char *name, const char *format, ...);

/* For a method that is called for each row. A new str each time would miss CPython's cache of
 * methods, and fill it with copies of the name. */
typedef struct MethodName {
    const char *text;
    PyObject *interned;
} MethodName;

/* object.name(argument), or object.name() for NULL. */
PyObject *call_method(PyObject *object, MethodName *name, PyObject *argument);

/* Invalid UTF-8 becomes lone surrogates, and text_bytes turns them back. */
PyObject *text_from_bytes(Slice bytes);

/* The UTF-8 of a str. It lasts as long as `text` and `*owner`, which the caller releases. */
bool text_bytes(PyObject *text, Slice *bytes, PyObject **owner);

/* None for NULL. */
PyObject *optional_text(const char *text);

/* object.name. */
PyObject *attribute_of(PyObject *object, const char *name);

/* These two set no exception. */
PyObject *optional_attribute(PyObject *object, const char *name);
bool has_attribute(PyObject *object, const char *name);
