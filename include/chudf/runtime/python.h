/* The one header that includes Python.h. Every version test and layout trick is here. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "chudf/base/compiler.h"
#include "chudf/base/slice.h"

#if PY_VERSION_HEX >= 0x03100000
#error "chudf supports Python 3.9 to 3.15; check this header's layouts before adding a version"
#endif

#if PY_VERSION_HEX < 0x030A0000
static inline PyObject *Py_NewRef(PyObject *object) {
    Py_INCREF(object);
    return object;
}

/* For the files that include datetime.h. */
#define PyDateTime_DATE_GET_TZINFO(moment)                                                         \
    (((PyDateTime_DateTime *)(moment))->hastzinfo ? ((PyDateTime_DateTime *)(moment))->tzinfo      \
                                                  : Py_None)
#endif

static inline void release_reference(PyObject **reference) { Py_XDECREF(*reference); }

/* Declares a reference that is released when its scope ends. */
#define OWNED __attribute__((cleanup(release_reference))) PyObject *

/* Moves a reference out of an OWNED variable. */
static inline PyObject *disown(PyObject **reference) {
    PyObject *object = *reference;
    *reference = NULL;
    return object;
}

/* Clears the pending exception and returns it, with its traceback attached. */
static inline PyObject *exception_take(void) {
#if PY_VERSION_HEX >= 0x030C0000
    return PyErr_GetRaisedException();
#else
    OWNED type = NULL;
    OWNED traceback = NULL;
    PyObject *value = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    if (value && traceback)
        PyException_SetTraceback(value, traceback);
    return value;
#endif
}

/* Makes such an exception pending again, taking over the reference. */
static inline void exception_restore(PyObject *exception) {
#if PY_VERSION_HEX >= 0x030C0000
    PyErr_SetRaisedException(exception);
#else
    PyErr_Restore(Py_NewRef((PyObject *)Py_TYPE(exception)), exception,
                  PyException_GetTraceback(exception));
#endif
}

/* object.name, or NULL with no exception set. It spares the cost of raising AttributeError. */
static inline PyObject *attribute_if_any(PyObject *object, PyObject *name) {
    PyObject *found;
#if PY_VERSION_HEX >= 0x030D0000
    int result = PyObject_GetOptionalAttr(object, name, &found);
#else
    int result = _PyObject_LookupAttr(object, name, &found);
#endif
    if (result < 0)
        PyErr_Clear();
    return found;
}

/* Little-endian, two's complement. */
static inline PyObject *int_from_bytes(const uint8_t *bytes, size_t size, bool is_signed) {
    return _PyLong_FromByteArray(bytes, size, 1, is_signed);
}

/* False, with OverflowError set, if the int does not fit. */
static inline bool int_to_bytes(PyObject *number, uint8_t *bytes, size_t size, bool is_signed) {
#if PY_VERSION_HEX >= 0x030D0000
    return _PyLong_AsByteArray((PyLongObject *)number, bytes, size, 1, is_signed, 1) == 0;
#else
    return _PyLong_AsByteArray((PyLongObject *)number, bytes, size, 1, is_signed) == 0;
#endif
}

static inline size_t int_bit_length(PyObject *number) { return (size_t)_PyLong_NumBits(number); }

#if PY_VERSION_HEX >= 0x030C0000
#define INT_DIGITS(number) (((PyLongObject *)(number))->long_value.ob_digit)
#define INT_TAG(number) (((PyLongObject *)(number))->long_value.lv_tag)
#else
#define INT_DIGITS(number) (((PyLongObject *)(number))->ob_digit)
#endif

_Static_assert(PyLong_SHIFT == 30, "an int of three digits must hold 64 bits");

/* Reads an int of at most two digits, which is nearly all of them. False for a longer one. */
static inline bool int_read_short(PyObject *number, int64_t *value) {
#if PY_VERSION_HEX >= 0x030C0000
    size_t digits = INT_TAG(number) >> _PyLong_NON_SIZE_BITS;
    bool negative = (INT_TAG(number) & _PyLong_SIGN_MASK) == 2;
#else
    bool negative = Py_SIZE(number) < 0;
    size_t digits = (size_t)(negative ? -Py_SIZE(number) : Py_SIZE(number));
#endif
    if (UNLIKELY(digits > 2))
        return false;
    if (UNLIKELY(digits == 0)) {
        *value = 0;
        return true;
    }
    /* Values often lie on both sides of 2^30, so a branch on the second digit would be
     * mispredicted. With one digit, the product below is zero. */
    const digit *parts = INT_DIGITS(number);
    int64_t high = (int64_t)parts[digits - 1] * (int64_t)(digits - 1);
    int64_t magnitude = parts[0] | high << PyLong_SHIFT;
    *value = negative ? -magnitude : magnitude;
    return true;
}

/* A spare is an object that we handed out before. If ours is its only reference, nobody can see
 * it change, and rewriting it is cheaper than freeing it and allocating another. Without the GIL,
 * a reference count proves nothing. */
static inline bool spare_is_free(PyObject *spare) {
#ifdef Py_GIL_DISABLED
    (void)spare;
    return false;
#else
    return spare && Py_REFCNT(spare) == 1;
#endif
}

/* The same for a spare that is also an item of our own spare list, and so has two references. */
static inline bool item_is_spare(PyObject *item, PyObject *spare) {
    return item == spare && item && Py_REFCNT(item) == 2;
}

/* Gives a spare list `count` slots, if it is free and has the room. Each slot keeps its item, and
 * a new one is NULL. */
static inline bool list_resize_spare(PyObject *spare, Py_ssize_t count) {
    PyListObject *list = (PyListObject *)spare;
    if (!spare_is_free(spare) || list->allocated < count)
        return false;
    Py_ssize_t size = Py_SIZE(list);
    /* Releasing an item may run any code, so the list must be whole before that. */
    Py_SET_SIZE(list, count < size ? count : size);
    for (Py_ssize_t i = count; i < size; i++)
        Py_DECREF(list->ob_item[i]);
    for (Py_ssize_t i = size; i < count; i++)
        list->ob_item[i] = NULL;
    Py_SET_SIZE(list, count);
    return true;
}

/* What a class or its bases have under a name, before any descriptor has run. Borrowed. */
static inline PyObject *class_member(PyTypeObject *class, PyObject *name) {
    return _PyType_Lookup(class, name);
}

/* As `int | None` is. CPython does not export the class. */
static inline bool is_class_union(PyObject *object) {
    const char *name = PY_VERSION_HEX < 0x030E0000 ? "types.UnionType" : "typing.Union";
    PyTypeObject *class = Py_TYPE(object);
    return !PyType_HasFeature(class, Py_TPFLAGS_HEAPTYPE) && strcmp(class->tp_name, name) == 0;
}

/* As PyDict_Next, in the set's own order. A removed entry has the hash -1. */
static inline bool set_next(PyObject *set, Py_ssize_t *position, PyObject **item) {
    const PySetObject *table = (PySetObject *)set;
    while (*position <= table->mask) {
        const setentry *entry = &table->table[(*position)++];
        *item = entry->key;
        if (entry->key && entry->hash != -1)
            return true;
    }
    return false;
}

static inline PyObject **list_items(PyObject *list) { return ((PyListObject *)list)->ob_item; }

enum { LARGEST_SHARED_INT = 256 };

/* `number` is a spare, and so has room for three digits. */
static ALWAYS_INLINE void int_rewrite(PyObject *number, uint64_t magnitude, bool negative) {
    digit *parts = INT_DIGITS(number);
    parts[0] = (digit)(magnitude & PyLong_MASK);
    parts[1] = (digit)(magnitude >> PyLong_SHIFT & PyLong_MASK);
    parts[2] = (digit)(magnitude >> 2 * PyLong_SHIFT);
    Py_ssize_t digits = 1 + (magnitude >> PyLong_SHIFT != 0) + (magnitude >> 2 * PyLong_SHIFT != 0);
#if PY_VERSION_HEX >= 0x030C0000
    INT_TAG(number) = (uintptr_t)digits << _PyLong_NON_SIZE_BITS | (negative ? 2U : 0U);
#else
    Py_SET_SIZE(number, negative ? -digits : digits);
#endif
}

static ALWAYS_INLINE PyObject *int_from_spare(PyObject **spare, uint64_t magnitude, bool negative) {
    if (UNLIKELY(magnitude <= LARGEST_SHARED_INT))
        return PyLong_FromLong(negative ? -(long)magnitude : (long)magnitude);
    if (UNLIKELY(!spare_is_free(*spare))) {
        Py_XSETREF(*spare, PyLong_FromUnsignedLongLong(UINT64_MAX));
        if (!*spare)
            return NULL;
    }
    int_rewrite(*spare, magnitude, negative);
    return Py_NewRef(*spare);
}

static ALWAYS_INLINE PyObject *float_from_spare(PyObject **spare, double value) {
    if (LIKELY(spare_is_free(*spare)))
        ((PyFloatObject *)*spare)->ob_fval = value;
    else
        Py_XSETREF(*spare, PyFloat_FromDouble(value));
    Py_XINCREF(*spare);
    return *spare;
}

/* Calls without the checks of PyObject_Vectorcall, which a Python function cannot fail.
 * arguments[-1] must be writable. */
static ALWAYS_INLINE PyObject *call_directly(PyObject *callable, PyObject **arguments,
                                             size_t count) {
    size_t flagged = count | PY_VECTORCALL_ARGUMENTS_OFFSET;
    if (LIKELY(PyFunction_Check(callable)))
        return ((PyFunctionObject *)callable)->vectorcall(callable, arguments, flagged, NULL);
    return PyObject_Vectorcall(callable, arguments, flagged, NULL);
}

/* An exception ends the exit's wait for threads, but Python 3.15 then waits again while any thread
 * is not a daemon. It has no public way to make a running thread one. */
static inline void threads_become_daemons(void) {
#if PY_MINOR_VERSION == 15
    /* The _PyThreadState_WHENCE_ values, which pystate.h shows only to CPython itself. */
    enum { THREADING = 3, THREADING_DAEMON = 6 };
    PyThreadState *thread = PyInterpreterState_ThreadHead(PyInterpreterState_Get());
    for (; thread; thread = PyThreadState_Next(thread))
        if (thread->_whence == THREADING)
            thread->_whence = THREADING_DAEMON;
#endif
}

static inline struct _frozen frozen_entry(const char *name, const unsigned char *code, int size,
                                          bool is_package) {
#if PY_VERSION_HEX >= 0x030B0000
    return (struct _frozen){.name = name, .code = code, .size = size, .is_package = is_package};
#else
    return (struct _frozen){.name = name, .code = code, .size = is_package ? -size : size};
#endif
}

/* Starts a static PyTypeObject. Unlike CPython's macro it has no comma, which confuses formatters.
 */
#define TYPE_OBJECT_HEAD .ob_base = {PyObject_HEAD_INIT(NULL) 0}

/* The start and the end of an re.Match and of each of its groups. They are its last field, which
 * follows their count. NULL if the object is not laid out so. */
static inline const Py_ssize_t *match_marks(PyObject *match, size_t groups) {
    const Py_ssize_t *marks = (Py_ssize_t *)((char *)match + Py_TYPE(match)->tp_basicsize) - 1;
    Py_ssize_t count = (Py_ssize_t)groups + 1;
    return Py_SIZE(match) == 2 * count && marks[-1] == count ? marks : NULL;
}
