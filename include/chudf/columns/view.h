/* A column as a read-only tree of plain pointers, with random access to its rows.
 *
 *   layout    types                      data                 offsets        children
 *   FIXED     every type with a width    the values           -              -
 *   STRING    String                     RowBinary values     into `data`    -
 *   NULLABLE  Nullable                   a flag for each row  -              the values
 *   ARRAY     Array, QBit                -                    into children  the elements
 *             Map                        -                    into children  keys, values
 *   TUPLE     Tuple, Nothing             -                    -              one for each element
 *   OPAQUE    Variant, Dynamic, JSON     RowBinary values     into `data`    -
 *
 * LowCardinality(T) is seen as T. Row i lies from offsets[i] to offsets[i + 1], and offsets[0] is
 * 0. Any flag but 0 means NULL; the child still has a value there, which means nothing. `data` is
 * never NULL and may be unaligned, so read it with memcpy or load_unsigned.
 *
 * A view owns nothing, and lasts as long as the Column or the ColumnBuilder that it shows. Its
 * values are validated, and no function here checks a row number. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/base/cursor.h"

typedef struct Type Type;

typedef enum Layout {
    LAYOUT_FIXED,
    LAYOUT_STRING,
    LAYOUT_NULLABLE,
    LAYOUT_ARRAY,
    LAYOUT_TUPLE,
    LAYOUT_OPAQUE,
} Layout;

typedef struct ColumnView {
    Layout layout;
    const Type *type; /* Without a LowCardinality around it. */
    size_t rows;
    size_t width; /* Of a FIXED value, and otherwise 0. */
    const uint8_t *data;
    const uint64_t *offsets;
    const struct ColumnView *children;
    size_t child_count;
} ColumnView;

Layout layout_of(const Type *type);

/* Whether `data` is the column's RowBinary values, end to end. */
static inline bool layout_is_flat(Layout layout) {
    return layout == LAYOUT_FIXED || layout == LAYOUT_STRING || layout == LAYOUT_OPAQUE;
}

static inline const uint8_t *view_fixed(const ColumnView *view, size_t row) {
    return view->data + row * view->width;
}

/* The text, without its length. */
static inline Slice view_string(const ColumnView *view, size_t row) {
    Cursor at = view->data + view->offsets[row];
    return cursor_string(&at);
}

/* For a NULLABLE view. */
static inline bool view_is_null(const ColumnView *view, size_t row) { return view->data[row] != 0; }

/* An ARRAY's row is `view_length` rows of each child, from `view_start` on. */
static inline size_t view_start(const ColumnView *view, size_t row) { return view->offsets[row]; }

static inline size_t view_length(const ColumnView *view, size_t row) {
    return view->offsets[row + 1] - view->offsets[row];
}

/* Rows of a flat view, which are RowBinary as they lie. */
static inline Slice view_flat_values(const ColumnView *view, size_t first, size_t rows) {
    if (view->width)
        return (Slice){view_fixed(view, first), rows * view->width};
    size_t start = view->offsets[first];
    return (Slice){view->data + start, view->offsets[first + rows] - start};
}

/* Appends one row as a RowBinary value. */
void view_write_row(const ColumnView *view, size_t row, Buffer *out);

/* Appends rows of `count` views as RowBinary, in which the columns take turns. */
void views_write_rows(const ColumnView *views, size_t count, size_t first, size_t rows,
                      Buffer *out);

/* Rows of any view as RowBinary values, end to end. Unless the view is flat, they replace what
 * `scratch` held. */
Slice view_values(const ColumnView *view, size_t first, size_t rows, Buffer *scratch);
