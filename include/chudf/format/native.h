/* Native blocks, to and from RowBinary values. Failures are FAIL_INPUT. */
#pragma once

#include "chudf/columns/column.h"
#include "chudf/format/native_pieces.h"

/* A zeroed NativeBlock is empty. */
typedef struct NativeBlock {
    size_t rows;
    FieldList fields;     /* Names and wire types. */
    Column **columns;     /* One for each field. */
    NativePieces *pieces; /* Optional. If it then owes rows, the last column is left to it. */
} NativeBlock;

/* Replaces `block` with the next one, validated in full. Its columns point into the reader's
 * memory, so they last until the reader is next used. Top-level fixed-width columns are aligned
 * (reader_align) if `align` is set. */
MUST_USE Status native_block_read(Reader *reader, bool align, NativeBlock *block);

/* Names the column in the error, if the status is one of the input. */
MUST_USE Status native_fail_in_column(const Reader *reader, const Field *field, Status status);

void native_block_free(NativeBlock *block);

/* Appends a block. values[i] holds `rows` RowBinary values of fields[i], end to end. */
void native_block_write(Buffer *out, const Field *fields, const Slice *values, size_t count,
                        size_t rows);

/* The same from a view of each column, which must have rows. */
void native_block_write_views(Buffer *out, const Field *fields, const ColumnView *views,
                              size_t count);
