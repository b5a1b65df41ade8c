/* What the families of column layouts share. Only src/columns includes this.
 *
 * A column is the prefixes of all its parts (versions, Dynamic's types, JSON's paths), and then the
 * data of all its parts, both in depth-first order. */
#pragma once

#include "chudf/base/cursor.h"
#include "chudf/columns/builder.h"
#include "chudf/columns/column.h"

/* A size as RowBinary, in the terms of base/limits.h. */
typedef struct Extent {
    size_t bytes;
    size_t empty_elements;
} Extent;

typedef struct Reading {
    Reader *reader;
    /* The most by which the column's values, as RowBinary, can exceed its bytes on the wire. */
    Extent growth;
} Reading;

typedef struct Writing {
    Buffer prefix;
    Buffer *data;
} Writing;

typedef struct Family {
    /* Optional. Adds the children and reads their prefixes; by default, those of the type. */
    Status (*read_prefix)(Reading *reading, Column *column);
    Status (*read_data)(Reading *reading, Column *column, size_t rows);
    void (*take)(Column *column, Buffer *out);
    /* Steps over a row, and adds what `take` would have appended to `extent`. */
    void (*skip)(Column *column, Extent *extent);
    void (*write)(Writing *writing, const Type *type, Slice values, size_t rows);
} Family;

struct Column {
    const Family *family;
    const Type *type;
    int depth;
    size_t rows;

    /* The column's own bytes, without those of its children. */
    size_t position; /* From the reader's mark. */
    size_t size;
    Cursor start;
    Cursor at;

    uint64_t offset;  /* Array, Map, JSON: where the last row taken ended. */
    size_t key_width; /* LowCardinality. */
    Buffer entries;   /* LowCardinality: a size_t where each entry begins, and one for the end. */
    Buffer path;      /* Directly inside JSON: the path, as a wire string. */

    ColumnBuilder viewed; /* Holds what the view needs beside the column's own bytes. */

    Column **children;
    size_t child_count;
};

extern const Family FLAT_FAMILY, EMPTY_FAMILY, TUPLE_FAMILY, NULLABLE_FAMILY, ARRAY_FAMILY,
    DICTIONARY_FAMILY, VARIANT_FAMILY, DYNAMIC_FAMILY, SHARED_VALUES_FAMILY, JSON_FAMILY,
    QBIT_FAMILY;

const Family *family_of(const Type *type);

/* Whether the top of the type has the same parts in Native as in its view. */
static inline bool type_lies_as_its_view(const Type *type) {
    return type->kind != TYPE_LOW_CARDINALITY && type->kind != TYPE_QBIT &&
           layout_of(type) != LAYOUT_OPAQUE;
}

void column_rewind(Column *column);
Column *column_add_child(Column *parent, const Type *type, int depth);
MUST_USE Status column_read_child_prefixes(Reading *reading, Column *column);
MUST_USE Status column_read_data(Reading *reading, Column *column, size_t rows);
MUST_USE Status column_read_children(Reading *reading, Column *column, size_t rows);

/* Reads `count` items of `width` bytes as the column's own bytes. */
MUST_USE Status column_read_items(Reading *reading, Column *column, uint64_t count, size_t width);

/* The column's own bytes, until the next read. */
static inline Cursor column_peek(const Reading *reading, const Column *column) {
    return reading->reader->mark + column->position;
}

/* Notes that `count` items may each take `size` more bytes as RowBinary than on the wire. */
void reading_grow(Reading *reading, size_t count, size_t size);

MUST_USE Status refuse_nesting(void);
MUST_USE Status refuse_setting(const char *setting);

/* The `write` of the families that lie as their views do. */
void column_write_through_view(Writing *writing, const Type *type, Slice values, size_t rows);

/* Writes the values gathered in `part`, and frees it. */
void column_write_gathered(Writing *writing, const Type *type, Buffer *part, size_t rows);

static inline void column_take(Column *column, Buffer *out) { column->family->take(column, out); }

static inline void column_skip(Column *column, Extent *extent) {
    column->family->skip(column, extent);
}

/* Steps over `count` values of a flat type. */
static inline Slice flat_values_take(Cursor *at, const Type *type, size_t count) {
    Cursor start = *at;
    Cursor end = start + count * type->width;
    if (!type->width)
        for (; count > 0; count--)
            cursor_string(&end);
    *at = end;
    return (Slice){start, (size_t)(end - start)};
}

/* Steps over strings with a one-byte length that have surely arrived, and returns their number. */
size_t strings_skip_arrived(Reader *reader, size_t most);

static inline size_t leb128_size(uint64_t value) {
    return (size_t)(70 - __builtin_clzll(value | 1)) / 7;
}

/* Offsets, which Array, Map and JSON's shared paths have. `min_size` is that of one element. */
MUST_USE Status offsets_read(Reading *reading, Column *column, size_t rows, size_t min_size,
                             size_t *elements);

/* The number of elements in the next row. */
static inline size_t offsets_take(Column *column) {
    uint64_t previous = column->offset;
    column->offset = load_unsigned(cursor_take(&column->at, 8), 8);
    return column->offset - previous;
}

/* Discriminators, which Variant and Dynamic have. */
MUST_USE Status variant_read_mode(Reading *reading);
MUST_USE Status variant_read_data(Reading *reading, Column *column, size_t rows);
void variant_write_mode(Writing *writing);

/* Reads the version and the count that open the prefix of Dynamic and of JSON. */
MUST_USE Status structure_read_count(Reading *reading, const Column *column, bool repeated,
                                     uint64_t *count);
void structure_write_count(Writing *writing, uint64_t version, size_t count);

/* The Dynamic type with the max_types of a JSON or Dynamic type. */
const Type *dynamic_type_of(const Type *type);

/* Adds a column of Dynamic values that are stored whole, each inside a String. */
void column_add_shared_values(Column *parent, int depth);

/* Steps over a Dynamic value. Gives its type, which is NULL for a NULL, and the bare value. */
const Type *dynamic_value_take(Cursor *at, Slice *value);

/* Appends an entry of a column of shared values. */
void shared_value_put(Buffer *out, const Type *type, Slice value);
