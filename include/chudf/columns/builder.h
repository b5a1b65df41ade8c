/* A column that grows at its end: the tree of view.h, with Buffers in place of pointers.
 *
 * A row of a container is made from its parts:
 *   NULLABLE  builder_put_null, or builder_put_present and then a row of the child
 *   ARRAY     any number of rows of each child, then builder_end_array
 *   TUPLE     a row of each child, then builder_end_tuple
 * builder_cut undoes a row that was left unfinished. */
#pragma once

#include "chudf/columns/view.h"

typedef struct ColumnBuilder {
    Layout layout;
    const Type *type;
    size_t rows;
    size_t width;
    Buffer data;
    Buffer offsets; /* A uint64_t for each row, after a leading 0. */
    struct ColumnBuilder *children;
    size_t child_count;
    ColumnView *child_views; /* What builder_view points to. */
} ColumnBuilder;

void builder_open(ColumnBuilder *builder, const Type *type);

/* Also takes a zeroed builder. */
void builder_close(ColumnBuilder *builder);

/* Keeps the first `rows` rows, which must be whole. */
void builder_cut(ColumnBuilder *builder, size_t rows);

/* Gives back the large buffers of a builder without rows. */
void builder_trim(ColumnBuilder *builder);

/* The bytes that the rows take. */
size_t builder_size(const ColumnBuilder *builder);

/* The values of a FIXED builder, or of one that is an only child at any depth. Otherwise NULL. */
Buffer *builder_fixed_data(ColumnBuilder *builder);

/* Lasts until the builder next changes. The last row must be whole. */
ColumnView builder_view(ColumnBuilder *builder);

/* Adds FIXED rows for the caller to fill. */
static inline uint8_t *builder_extend(ColumnBuilder *builder, size_t rows) {
    builder->rows += rows;
    return buffer_extend(&builder->data, rows * builder->width);
}

/* `width` is the builder's own. Where it is a constant, the copy is one store. */
static inline void builder_put_fixed(ColumnBuilder *builder, const void *value, size_t width) {
    memcpy(buffer_extend(&builder->data, width), value, width);
    builder->rows++;
}

/* Ends a STRING or OPAQUE row, whose RowBinary value the caller has appended to `data`. */
static inline void builder_end_value(ColumnBuilder *builder) {
    buffer_put_integer(&builder->offsets, builder->data.size, sizeof(uint64_t));
    builder->rows++;
}

static inline void builder_put_string(ColumnBuilder *builder, Slice text) {
    buffer_put_string(&builder->data, text);
    builder_end_value(builder);
}

static inline void builder_put_present(ColumnBuilder *builder) {
    buffer_put_byte(&builder->data, 0);
    builder->rows++;
}

/* Appends ClickHouse's default value, which is NULL for the types that hold it. */
void builder_put_default(ColumnBuilder *builder);

static inline void builder_put_null(ColumnBuilder *builder) { builder_put_default(builder); }

static inline void builder_end_array(ColumnBuilder *builder) {
    buffer_put_integer(&builder->offsets, builder->children[0].rows, sizeof(uint64_t));
    builder->rows++;
}

static inline void builder_end_tuple(ColumnBuilder *builder) { builder->rows++; }

/* Appends one validated RowBinary value, and steps over it. */
void builder_read_value(ColumnBuilder *builder, Cursor *at);

/* The same for rows of `count` columns that take turns. One builder reads values end to end. */
void builders_read_rows(ColumnBuilder *builders, size_t count, Cursor *at, size_t rows);

/* Reads at most `most` rows that no one has validated, and returns how many. It takes only rows of
 * fixed-width and Nullable values that surely lie before `end`, and none if one is malformed. */
size_t builders_read_unchecked_rows(ColumnBuilder *builders, size_t count, Cursor *at, Cursor end,
                                    size_t most);

/* Appends rows of a view of the same type, which must not show this builder. */
void builder_copy_rows(ColumnBuilder *builder, const ColumnView *view, size_t first, size_t rows);
