/* A type compiled into a tree of converters between validated RowBinary and Python objects.
 *
 * A converter that fails sets a Python exception, and containers add to the error's path.
 * After a failed encode, the buffer holds part of a value, which the caller cuts off.
 * Any thread that holds the GIL may call a converter. */
#pragma once

#include "chudf/runtime/exceptions.h"

#include "chudf/base/buffer.h"
#include "chudf/base/cursor.h"
#include "chudf/types/type.h"

typedef struct Codec Codec;

/* What a converter inherits from its parent. */
typedef enum Traits {
    TRAIT_NONE = 0,
    TRAIT_SHORT_LIVED = 1, /* The value seldom outlives one call, so its objects may be reused. */
    TRAIT_HASHABLE = 2,    /* The value is a dict's key or a set's element. */
    TRAIT_TAGGED = 4,      /* Variant and Dynamic values come as chudf.Tagged. */
    TRAIT_JSON_PATHS = 8,  /* JSON values come as lists of paths, to be written as text. */
    TRAIT_ANY_BYTES = 16,  /* Whoever takes an Arrow export checks that its strings are UTF-8. */
} Traits;

/* A family that has state of its own puts this first in a larger struct. */
struct Codec {
    PyObject *(*decode)(Codec *codec, Cursor *at);
    Status (*encode)(Codec *codec, PyObject *value, Buffer *out);
    const Type *type;
    Codec **children;
    size_t child_count;
    unsigned traits;
    void (*release)(Codec *codec); /* Frees that state. May be NULL. */
};

/* `form` is a chudf._values.forms.Form, or None or NULL for the default. NULL on failure. */
Codec *codec_new(const Type *type, PyObject *form, unsigned traits);
void codec_free(Codec *codec);

/* For a chudf._values.forms.Binding. NULL with an exception set. */
Codec *codec_of_binding(PyObject *binding, unsigned traits);

static inline PyObject *codec_decode(Codec *codec, Cursor *at) { return codec->decode(codec, at); }

static inline MUST_USE Status codec_encode(Codec *codec, PyObject *value, Buffer *out) {
    return codec->encode(codec, value, out);
}

/* A list of `count` values. */
PyObject *codec_decode_list(Codec *codec, Cursor *at, size_t count);

/* Appends the items of a list or tuple. After a failure, `out` ends with the last whole one. */
MUST_USE Status codec_encode_items(Codec *codec, PyObject *items, Buffer *out);

/* Encodes a Tuple's element i into outs[i * stride]. */
MUST_USE Status tuple_encode_into(Codec *codec, PyObject *value, Buffer *outs, size_t stride);

/* Whether the form has an `after` or `before`. Such a Tuple takes the second function instead. */
bool codec_is_adapted(const Codec *codec);
MUST_USE Status adapted_encode_into(Codec *codec, PyObject *value, Buffer *outs, size_t stride);
