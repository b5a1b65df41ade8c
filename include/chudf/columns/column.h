/* One column of a Native block, read through a view or row by row as RowBinary values. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/base/reader.h"
#include "chudf/columns/view.h"
#include "chudf/types/type.h"

typedef struct Column Column;

/* Fixed-width and String columns are their RowBinary values end to end, and need no copy. */
static inline bool column_type_is_flat(const Type *type) {
    return type->width || type->kind == TYPE_STRING;
}

/* Reads and validates a column. The caller frees it, even after a failure, which is FAIL_INPUT. */
MUST_USE Status column_read(Reader *reader, const Type *type, size_t rows, Column **column);

/* Goes to the first row. `mark` is where the reader's mark is now that reading is over. */
void column_start(Column *column, const uint8_t *mark);

void column_free(Column *column);

/* Appends a column of `rows` RowBinary values. */
void column_write(Buffer *out, const Type *type, Slice values, size_t rows);

/* Appends a view's rows as a column of `type`, which says where LowCardinality is wanted. */
void column_write_view(Buffer *out, const Type *type, const ColumnView *view);

/* The view of a started column, which lasts until the next call. Only LowCardinality, QBit and
 * opaque parts are copied. Do not call it between two calls of column_take_row. */
ColumnView column_view(Column *column);

/* The data of a flat column. */
Slice column_flat_values(const Column *column);

/* Appends the next row's value, which needs no further check. */
void column_take_row(Column *column, Buffer *out);

/* For an Array of a fixed-width type: the elements of the next `rows` rows, end to end. Appends
 * where each row starts among them, and where the last one ends, as 64-bit numbers. */
Slice column_take_elements(Column *column, size_t rows, Buffer *offsets);
