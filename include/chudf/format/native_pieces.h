/* The last column of a large Native block, taken as it arrives. The first rows are then answered
 * while ClickHouse still writes the rest, as they are in RowBinary. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/base/cursor.h"
#include "chudf/base/reader.h"
#include "chudf/types/construct.h"

typedef struct NativePieces {
    const Type *type;
    size_t rows_owed;
    size_t offsets;    /* Of an Array: where its next offset lies, from the reader's mark. */
    uint64_t elements; /* Those of the rows so far. */
    Buffer arrays;
} NativePieces;

/* For a block whose last field has just been read. */
bool pieces_suit(const FieldList *fields, size_t rows);

MUST_USE Status pieces_open(NativePieces *pieces, Reader *reader, const Type *type, size_t rows);

/* Waits for one row, and gives the validated RowBinary values of those that have arrived. */
MUST_USE Status pieces_take(NativePieces *pieces, Reader *reader, Cursor *values, size_t *rows);
