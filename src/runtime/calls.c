#include "chudf/runtime/calls.h"

/* The interned str of an ASCII name. A new str each time would cost an allocation, and miss
 * CPython's cache of attributes. The address only picks the slot, so any text is safe. */
static PyObject *interned(const char *name) {
    static _Thread_local PyObject *recent[251];
    PyObject **slot = &recent[(uintptr_t)name % COUNT_OF(recent)];
    if (UNLIKELY(!*slot || strcmp((const char *)PyUnicode_1BYTE_DATA(*slot), name) != 0))
        Py_XSETREF(*slot, PyUnicode_InternFromString(name));
    Py_XINCREF(*slot);
    return *slot;
}

PyObject *attribute_of(PyObject *object, const char *name) {
    OWNED key = interned(name);
    return key ? PyObject_GetAttr(object, key) : NULL;
}

PyObject *optional_attribute(PyObject *object, const char *name) {
    OWNED key = interned(name);
    if (key)
        return attribute_if_any(object, key);
    PyErr_Clear();
    return NULL;
}

PyObject *python_import(const char *module, const char *name) {
    OWNED key = interned(module);
    if (!key)
        return NULL;
    /* Importing takes locks and calls Python, even for a module that is loaded. */
    OWNED loaded = PyDict_GetItem(PyImport_GetModuleDict(), key);
    Py_XINCREF(loaded);
    PyObject *found = loaded ? optional_attribute(loaded, name) : NULL;
    if (LIKELY(found))
        return found;
    /* This also waits for another thread that is still running the module. */
    OWNED imported = PyImport_ImportModule(module);
    return imported ? attribute_of(imported, name) : NULL;
}

PyObject *python_call(const char *module, const char *name, const char *format, ...) {
    va_list values;
    va_start(values, format);
    OWNED arguments = Py_VaBuildValue(format, values);
    va_end(values);
    OWNED function = arguments ? python_import(module, name) : NULL;
    return function ? PyObject_Call(function, arguments, NULL) : NULL;
}

PyObject *python_call_with_keywords(const char *module, const char *name, const char *format, ...) {
    va_list values;
    va_start(values, format);
    OWNED keywords = Py_VaBuildValue(format, values);
    va_end(values);
    OWNED function = keywords ? python_import(module, name) : NULL;
    return function ? PyObject_VectorcallDict(function, NULL, 0, keywords) : NULL;
}

PyObject *call_method(PyObject *object, MethodName *name, PyObject *argument) {
    if (!name->interned)
        name->interned = PyUnicode_InternFromString(name->text);
    return name->interned ? PyObject_CallMethodObjArgs(object, name->interned, argument, NULL)
                          : NULL;
}

static inline bool is_ascii(Slice bytes) {
    uint64_t seen = 0;
    if (bytes.size < 8) {
        for (size_t i = 0; i < bytes.size; i++)
            seen |= bytes.data[i];
    } else {
        for (size_t i = 0; i + 8 < bytes.size; i += 8)
            seen |= load_unsigned(bytes.data + i, 8);
        seen |= load_unsigned(bytes.data + bytes.size - 8, 8);
    }
    return (seen & 0x8080808080808080U) == 0;
}

PyObject *text_from_bytes(Slice bytes) {
    /* For one character, CPython's decoder gives a shared str and so spares an allocation. */
    if (UNLIKELY(bytes.size < 2 || !is_ascii(bytes)))
        return PyUnicode_DecodeUTF8((const char *)bytes.data, (Py_ssize_t)bytes.size,
                                    "surrogateescape");
    PyObject *text = PyUnicode_New((Py_ssize_t)bytes.size, 127);
    if (LIKELY(text))
        memcpy(PyUnicode_1BYTE_DATA(text), bytes.data, bytes.size);
    return text;
}

bool text_bytes(PyObject *text, Slice *bytes, PyObject **owner) {
    if (LIKELY(PyUnicode_IS_COMPACT_ASCII(text))) {
        *bytes = (Slice){PyUnicode_1BYTE_DATA(text), (size_t)PyUnicode_GET_LENGTH(text)};
        return true;
    }
    *owner = PyUnicode_AsEncodedString(text, NULL, "surrogateescape");
    if (!*owner)
        return false;
    *bytes = (Slice){(const uint8_t *)PyBytes_AS_STRING(*owner), (size_t)PyBytes_GET_SIZE(*owner)};
    return true;
}

PyObject *optional_text(const char *text) {
    return text ? text_from_bytes(slice_of(text)) : Py_NewRef(Py_None);
}

bool has_attribute(PyObject *object, const char *name) {
    OWNED found = optional_attribute(object, name);
    return found != NULL;
}
