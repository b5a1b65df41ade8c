/* One column of a Native block, read row by row as RowBinary values. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/base/reader.h"
#include "chudf/types/type.h"

typedef struct Column Column;

/* Fixed-width and String columns are their RowBinary values end to end, and need no copy. */
static inline bool column_type_is_flat(const Type *type) {
    return type->width || type->kind == TYPE_STRING;
}

/* The data of a flat column. */
Slice column_flat_values(const Column *column);

/* Appends the next row's value, which needs no further check. */
void column_take_row(Column *column, Buffer *out);
