/* Whole columns to and from Python. chudf._batch knows the libraries; here a column is a list, a
 * few plain buffers, or an array of the Arrow C data interface. */
#pragma once

#include "chudf/values/codec.h"

#include "chudf/base/reader.h"
#include "chudf/columns/builder.h"

/* What a reader's `wrap` is called with. The numbers are those of chudf._batch. */
typedef enum Handover {
    HANDOVER_LIST,    /* A list of the values. */
    HANDOVER_BUFFERS, /* NULL flags or None, an Array's offsets or None, and fixed-width data. */
    HANDOVER_ARROW,   /* The capsules of a schema and of an array. */
} Handover;

typedef struct BatchReader {
    PyObject *wrap; /* Makes the container. NULL where the list will do. */
    Handover handover;
} BatchReader;

/* `binding` is a chudf._values.forms.Binding. This may set its form, so make its Codec after. */
bool batch_reader_open(BatchReader *reader, PyObject *binding);

/* Rows of a view as the reader's container. Data that lies inside the shared block `block` is
 * lent, and the function may change it. All else is copied, and so is everything if it is NULL. */
PyObject *batch_decode(const BatchReader *reader, Codec *codec, const ColumnView *view,
                       size_t first, size_t rows, PyObject *block);

/* Decides what becomes of a value that does not fit its type. */
typedef struct RowErrorHandler {
    /* The exception is pending, and `out` ends with the row before. It either clears the
     * exception and appends a row, or returns false. */
    bool (*answer)(struct RowErrorHandler *self, size_t row, ColumnBuilder *out);
} RowErrorHandler;

typedef enum BatchOutcome {
    BATCH_DONE,
    BATCH_FAILED,
    BATCH_WRONG_SHAPE, /* Not a value for each row, or not the right columns. */
} BatchOutcome;

#define ANY_ROWS SIZE_MAX

/* Appends a function's result, which must have `rows` values. `on_row_error` may be NULL. After a
 * failure an exception is pending, and `out` is as it was. */
MUST_USE BatchOutcome batch_encode(Codec *codec, PyObject *column, size_t rows, ColumnBuilder *out,
                                   RowErrorHandler *on_row_error);

/* Lends a Reader's bytes to Python. */
PyObject *shared_block_new(Slice bytes);

/* Releases `*block`, which may be NULL. If any of it is still in use, it takes the reader's memory
 * with it. */
void shared_block_close(PyObject **block, Reader *reader);

/* Lends a builder's fixed-width values. NULL, with no exception, if the reader would not borrow. */
PyObject *shared_block_of_builder(const BatchReader *reader, ColumnBuilder *builder);

/* Releases such a block, or NULL. Next, the builder must be cut to no rows or closed. */
void shared_block_close_builder(PyObject **block, ColumnBuilder *builder);
