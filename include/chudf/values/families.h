/* What the files of values/ share. */
#pragma once

#include "chudf/values/classes.h"
#include "chudf/values/codec.h"
#include "chudf/values/form.h"

#include "chudf/base/limits.h"
#include "chudf/runtime/calls.h"

/* The converters of one type family, which has a file of its own. */
typedef struct CodecFamily {
    size_t size; /* Of Codec, or of the family's struct that starts with one. */
    /* Fills in a zeroed struct whose type and traits are set. */
    Status (*prepare)(Codec *codec, const Form *form);
    void (*release)(Codec *codec); /* May be NULL. It also follows a failed `prepare`. */
} CodecFamily;

#define DECLARE_FAMILY(kind, name, family) extern const CodecFamily family##_CODECS;
EACH_TYPE_KIND(DECLARE_FAMILY)
#undef DECLARE_FAMILY

/* Serves an Array whose form is FORM_COLUMNS. */
extern const CodecFamily COLUMNS_CODECS;

/* Takes over `inner`, and applies the form's `after` and `before` around it. */
Codec *adapted_codec_new(Codec *inner, const Form *form);

/* Makes a converter for each child of the type. The first gets `first_traits`. */
MUST_USE Status prepare_children(Codec *codec, const Form *form, unsigned first_traits,
                                 unsigned traits);

/* The traits that a container hands down. */
static inline unsigned lasting_traits(const Codec *codec) {
    return codec->traits & ~(unsigned)TRAIT_SHORT_LIVED;
}

/* Raises "VALUE does not fit TYPE", then ": REASON" unless that is NULL. */
COLD void raise_does_not_fit(const Codec *codec, PyObject *value, const char *reason);

static inline Status does_not_fit(const Codec *codec, PyObject *value, const char *reason) {
    raise_does_not_fit(codec, value, reason);
    return FAIL_FUNCTION;
}

/* For a container that began at `start`. A list can hold one large object many times over, so
 * the check comes after each item, before the result has used up the memory. */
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

/* Decode an Array's numbers into items[0..count), releasing any object that is there already.
 * spares[i] is the object last used at position i, which is rewritten if nothing else holds it. */
bool integers_decode(const Type *type, PyObject **spares, Cursor *at, PyObject **items,
                     size_t count);
bool floats_decode(const Type *type, PyObject **spares, Cursor *at, PyObject **items, size_t count);

/* A list of the items of an iterable. An iterator is refused while a Variant tries its members,
 * since the first trial would use it up. */
PyObject *items_of(const Codec *codec, PyObject *iterable);
bool variant_is_trying(void);

/* Reads a chudf.Tagged. `*type` stays NULL for any other value. `*inner` is a new reference. */
MUST_USE Status untag(PyObject *value, const Type **type, PyObject **inner);

/* Decodes a member of a Variant or Dynamic, as a chudf.Tagged if `holder` has that trait. */
PyObject *decode_member(Codec *holder, Codec *member, const Type *type, Cursor *at);

/* Tells a Dynamic that it is inside JSON, and the name of the type that nested objects get. */
void dynamic_put_in_json(Codec *codec, PyObject *object_type);

/* Count the levels that a value adds to those of its declared type, against MAX_NESTING. */
MUST_USE Status nesting_enter(int levels);
void nesting_leave(int levels);
