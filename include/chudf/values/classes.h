/* What a result's class says about its meaning.
 *
 * Python's protocols are no safe guide to a library's values: a frame iterates over its columns,
 * and a NumPy time has a buffer and converts to a float. So a converter asks here before it falls
 * back on a protocol. chudf._values.classes is asked once about each class. */
#pragma once

#include "chudf/values/codec.h"

typedef enum ClassKind {
    CLASS_ORDINARY, /* Its protocols mean what they say. */
    CLASS_NUMPY_BOOL,
    CLASS_DATACLASS,
    CLASS_MODEL, /* Of pydantic. It iterates over the names and values of its fields. */
    CLASS_TAGGED,
    CLASS_MISSING, /* Every value stands for NULL. */
    /* The last two wrap plain values, which chudf._values.libraries takes out. */
    CLASS_NUMPY_ARRAY, /* Or one row of a structured array. Its buffer and items can be trusted. */
    CLASS_WRAPPER,     /* No protocol of it can be trusted. */
    CLASS_KIND_COUNT,
} ClassKind;

extern const char *const CLASS_KIND_NAMES[CLASS_KIND_COUNT];

/* A hash table with linear probing. Only the first probe is inline. */
typedef struct KnownClass {
    PyTypeObject *class; /* Owned, so that no other class can get its address. */
    ClassKind kind;
} KnownClass;

enum { KNOWN_CLASS_SLOTS = 512 };
extern KnownClass known_classes[KNOWN_CLASS_SLOTS];

static inline size_t first_class_slot(const PyTypeObject *class) {
    return ((uintptr_t) class >> 5) % KNOWN_CLASS_SLOTS;
}

ClassKind class_kind_search(PyTypeObject *class);

/* No exception may be pending. */
static inline ClassKind class_kind(PyObject *value) {
    const KnownClass *known = &known_classes[first_class_slot(Py_TYPE(value))];
    return LIKELY(known->class == Py_TYPE(value)) ? known->kind : class_kind_search(Py_TYPE(value));
}

static inline bool is_wrapping_kind(ClassKind kind) { return kind >= CLASS_NUMPY_ARRAY; }

static inline bool is_record_kind(ClassKind kind) {
    return kind == CLASS_DATACLASS || kind == CLASS_MODEL;
}

/* Whether the value's items or buffer, if it has any, are its contents. */
static inline bool has_true_items(PyObject *value) {
    ClassKind kind = class_kind(value);
    return kind != CLASS_WRAPPER && kind != CLASS_MODEL && kind != CLASS_MISSING;
}

/* Asks a function of chudf._values.libraries about a wrapper. */
COLD bool wrapper_is(const char *predicate, PyObject *wrapper);

/* Whether the value is None, or a missing value of NumPy, pandas or Arrow. */
static inline bool is_null(PyObject *value) {
    if (value == Py_None)
        return true;
    if (Py_TYPE(value)->tp_flags & (Py_TPFLAGS_LONG_SUBCLASS | Py_TPFLAGS_UNICODE_SUBCLASS))
        return false;
    ClassKind kind = class_kind(value);
    return UNLIKELY(kind >= CLASS_MISSING) &&
           (kind == CLASS_MISSING || wrapper_is("is_missing", value));
}

/* Whether float() of the value would keep its meaning. */
bool is_real_number(PyObject *value);

/* The same for __index__. */
static inline bool is_integral(PyObject *value) {
    /* NumPy's bool has an __index__ before version 2.3. */
    return PyLong_Check(value) ||
           (PyIndex_Check(value) && is_real_number(value) && class_kind(value) != CLASS_NUMPY_BOOL);
}

/* The plain value inside a wrapper, in the shape that the converter's type needs. */
COLD PyObject *unwrap(const Codec *codec, PyObject *wrapper);

/* The dict that a record or a wrapper stands for, or None if it has no names. */
COLD PyObject *named_items(PyObject *value);

/* A converter's last resort: it encodes what a wrapper holds, and refuses any other value. */
COLD MUST_USE Status unwrap_or_refuse(Codec *codec, PyObject *value, Buffer *out);
