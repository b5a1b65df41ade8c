/* What the files of values/ share. Each family fills in a Codec whose type and traits are set. */
#pragma once

#include "chudf/values/codec.h"

#include "chudf/base/limits.h"
#include "chudf/runtime/calls.h"

/* A chudf._values.forms.Form, borrowed. */
typedef struct Form {
    const char *kind;
    PyObject *children;
    PyObject *target;
    PyObject *names;
} Form;

static inline bool form_is(const Form *form, const char *kind) {
    return strcmp(form->kind, kind) == 0;
}

MUST_USE Status nothing_prepare(Codec *codec, const Form *form);
MUST_USE Status bool_prepare(Codec *codec, const Form *form);
MUST_USE Status integer_prepare(Codec *codec, const Form *form);
MUST_USE Status float_prepare(Codec *codec, const Form *form);
MUST_USE Status decimal_prepare(Codec *codec, const Form *form);
MUST_USE Status string_prepare(Codec *codec, const Form *form);
MUST_USE Status time_prepare(Codec *codec, const Form *form);
MUST_USE Status identifier_prepare(Codec *codec, const Form *form);
MUST_USE Status enum_prepare(Codec *codec, const Form *form);
MUST_USE Status nullable_prepare(Codec *codec, const Form *form);
MUST_USE Status array_prepare(Codec *codec, const Form *form);
MUST_USE Status tuple_prepare(Codec *codec, const Form *form);
MUST_USE Status map_prepare(Codec *codec, const Form *form);
MUST_USE Status variant_prepare(Codec *codec, const Form *form);
MUST_USE Status dynamic_prepare(Codec *codec, const Form *form);
MUST_USE Status json_prepare(Codec *codec, const Form *form);

/* Makes a converter for each child of the type. The first gets `first_traits`. */
MUST_USE Status prepare_children(Codec *codec, const Form *form, unsigned first_traits,
                                 unsigned traits);

/* The traits that a container hands down. */
static inline unsigned lasting_traits(const Codec *codec) {
    return codec->traits & ~(unsigned)TRAIT_SHORT_LIVED;
}

void prepare_spares(Codec *codec, size_t count);

/* Raises "VALUE does not fit TYPE", then ": REASON" unless that is NULL. */
COLD void raise_does_not_fit(const Codec *codec, PyObject *value, const char *reason);

static inline Status does_not_fit(const Codec *codec, PyObject *value, const char *reason) {
    raise_does_not_fit(codec, value, reason);
    return FAIL_FUNCTION;
}

/* For a container that began at `start`. A small Python object can stand for any number of
 * bytes, so this comes after each of its items. */
static inline MUST_USE Status check_result_size(const Buffer *out, size_t start) {
    return LIKELY(out->size - start <= MAX_VALUE_BYTES)
               ? OK
               : REFUSE("the value is larger than the limit of 1 GiB");
}

/* For the types that are stored as an integer of at most 8 bytes. */
static inline int64_t take_integer(const Type *type, Cursor *at) {
    const uint8_t *bytes = cursor_take(at, type->width);
    return type->is_signed ? load_signed(bytes, type->width)
                           : (int64_t)load_unsigned(bytes, type->width);
}

static ALWAYS_INLINE double take_float(Cursor *at, size_t width) {
    uint64_t bits = load_unsigned(cursor_take(at, width), width);
    if (width == 8) {
        double wide;
        memcpy(&wide, &bits, 8);
        return wide;
    }
    uint32_t narrow_bits = (uint32_t)(width == 2 ? bits << 16 : bits);
    float narrow;
    memcpy(&narrow, &narrow_bits, 4);
    return narrow;
}

static inline bool integer_fits(const Type *type, int64_t value) {
    if (type->width >= 8)
        return type->is_signed || value >= 0;
    int64_t count = (int64_t)1 << 8 * type->width;
    return type->is_signed ? value >= -count / 2 && value < count / 2 : value >= 0 && value < count;
}

/* The stored integer of any such type, or of a wider one. */
PyObject *integer_decode(Codec *codec, Cursor *at);
MUST_USE Status integer_encode(Codec *codec, PyObject *value, Buffer *out);

/* Replaces items[0..count), each NULL or owned, for an Array of numbers, reusing its spares. */
bool integers_decode(const Type *type, PyObject **spares, Cursor *at, PyObject **items,
                     size_t count);
bool floats_decode(const Type *type, PyObject **spares, Cursor *at, PyObject **items, size_t count);

static inline bool is_numpy_bool(PyObject *value) {
    return strncmp(Py_TYPE(value)->tp_name, "numpy.bool", strlen("numpy.bool")) == 0;
}

/* Whether float() of the value would keep its meaning. NumPy also converts its text, times and
 * complex numbers, and gives NaN for a masked value. */
bool is_real_number(PyObject *value);

/* For a numpy.ma.MaskedArray: whether it has no dimensions, and its one value is masked. */
COLD bool is_masked_scalar(PyObject *array);

/* Whether the value is None, or one of the missing values of pandas and NumPy. */
static inline bool is_null(PyObject *value) {
    return value == Py_None || is_python_class(value, "NAType") ||
           is_python_class(value, "NaTType") || is_python_class(value, "MaskedConstant") ||
           (is_python_class(value, "MaskedArray") && is_masked_scalar(value));
}

/* A list of the items of an iterable. One that can be read only once is refused while a Variant
 * tries its members. */
PyObject *items_of(const Codec *codec, PyObject *iterable);
bool variant_is_trying(void);

/* Reads a chudf.Tagged. `*type` stays NULL for any other value. `*inner` is a new reference. */
MUST_USE Status untag(PyObject *value, const Type **type, PyObject **inner);

/* Decodes a member of a Variant or Dynamic, as a chudf.Tagged if `holder` has that trait. */
PyObject *decode_member(Codec *holder, Codec *member, const Type *type, Cursor *at);

/* Count the levels that a value adds to those of its declared type, against MAX_NESTING. */
MUST_USE Status nesting_enter(int levels);
void nesting_leave(int levels);
