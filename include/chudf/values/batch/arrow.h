/* The Arrow C data interface, whose structures are a fixed ABI:
 * https://arrow.apache.org/docs/format/CDataInterface.html */
#pragma once

#include "chudf/values/batch.h"

typedef struct ArrowSchema {
    const char *format;
    const char *name;
    const char *metadata;
    int64_t flags;
    int64_t n_children;
    struct ArrowSchema **children;
    struct ArrowSchema *dictionary;
    void (*release)(struct ArrowSchema *self);
    void *private_data;
} ArrowSchema;

typedef struct ArrowArray {
    int64_t length;
    int64_t null_count;
    int64_t offset;
    int64_t n_buffers;
    int64_t n_children;
    const void **buffers;
    struct ArrowArray **children;
    struct ArrowArray *dictionary;
    void (*release)(struct ArrowArray *self);
    void *private_data;
} ArrowArray;

typedef struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *self, ArrowSchema *out);
    int (*get_next)(struct ArrowArrayStream *self, ArrowArray *out);
    const char *(*get_last_error)(struct ArrowArrayStream *self);
    void (*release)(struct ArrowArrayStream *self);
    void *private_data;
} ArrowArrayStream;

enum { ARROW_FLAG_NULLABLE = 2 };

/* The letters of seconds, milliseconds, microseconds and nanoseconds in a format. */
#define ARROW_TIME_UNITS "smun"

/* Arrow's times have 0, 3, 6 or 9 digits after the point. */
static inline int arrow_scale_of(const Type *type) { return (type->scale + 2) / 3 * 3; }

static inline int64_t power_of_ten(int exponent) {
    int64_t power = 1;
    for (; exponent > 0; exponent--)
        power *= 10;
    return power;
}

/* The capsule of a type's schema. chudf._batch has refused the types that Arrow lacks. */
PyObject *arrow_schema_capsule(const Type *type);

/* The capsule of an array of that schema. The arguments are those of batch_decode. */
PyObject *arrow_array_capsule(Codec *codec, const ColumnView *view, size_t first, size_t rows,
                              PyObject *block);

/* Appends all that a producer of the Arrow PyCapsule interface holds, if every value surely fits.
 * Otherwise `*fits` is false and `out` is as it was, and the converters must judge each value. */
MUST_USE Status arrow_import(PyObject *producer, ColumnBuilder *out, bool *fits);

/* A range of an Arrow array. `first` includes the array's own offset. */
typedef struct ArrowRange {
    const ArrowSchema *schema;
    const ArrowArray *array;
    size_t first;
    size_t rows;
    const uint8_t *nulls; /* A flag for each row of the range, or NULL if none is set. */
} ArrowRange;

static inline bool arrow_bit(const uint8_t *bits, size_t index) {
    return bits[index / 8] >> index % 8 & 1;
}

/* The part of arrow_import for a FIXED builder. False unless every value surely fits. */
bool arrow_import_fixed(ArrowRange range, ColumnBuilder *out);
