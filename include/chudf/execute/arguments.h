/* From the values on the wire to the objects of a call. */
#pragma once

#include "chudf/values/batch.h"

#include "chudf/execute/definition.h"
#include "chudf/format/input.h"
#include "chudf/values/cast.h"

typedef struct Argument {
    Codec *codec;
    BatchReader batch;
    const Type *wire; /* What `cast` was made for. */
    Cast *cast;
    Buffer scratch;
} Argument;

typedef struct Arguments {
    Argument *each;
    size_t count;
    PyObject **objects;     /* One for each argument. objects[-1] is ours too. */
    const Type *wire_types; /* A Tuple of them, where there is a cache. */
    bool has_casts;
    PyObject *shared_block; /* Keeps the input's memory alive for the arrays that point into it. */
} Arguments;

/* False with an exception set. The caller closes `arguments` even then. */
bool arguments_open(Arguments *arguments, const Definition *definition);
void arguments_close(Arguments *arguments);
void arguments_trim(Arguments *arguments);

/* Prepares the casts for a new block's wire types. */
MUST_USE Status arguments_start_block(Arguments *arguments, const Definition *definition,
                                      const Input *input);

/* Replaces the current row's values with those of the declared types. */
MUST_USE Status arguments_cast(Arguments *arguments, Input *input);

/* Whether a value could be the default that leads the dictionary of a LowCardinality column. */
bool argument_is_default(Slice value, const Type *type);

static ALWAYS_INLINE void arguments_release(PyObject **objects, size_t count) {
    for (size_t i = 0; i < count; i++)
        Py_DECREF(objects[i]);
}

/* Fills `objects`. After a failure an exception is set, and `*failed` is the argument. */
static ALWAYS_INLINE bool arguments_decode(Arguments *arguments, const Slice *values, size_t count,
                                           size_t *failed) {
    for (size_t i = 0; i < count; i++) {
        Cursor at = values[i].data;
        arguments->objects[i] = codec_decode(arguments->each[i].codec, &at);
        if (UNLIKELY(!arguments->objects[i])) {
            arguments_release(arguments->objects, i);
            *failed = i;
            return false;
        }
    }
    return true;
}
