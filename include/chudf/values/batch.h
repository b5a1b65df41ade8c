/* Whole columns to and from Python, for batch mode. chudf._batch knows NumPy, Arrow and pandas;
 * here they are lists, or plain buffers of NULL flags, offsets and data. */
#pragma once

#include "chudf/values/codec.h"

typedef struct BatchReader {
    PyObject *wrap; /* Makes the container. NULL where the list will do. */
    bool is_dense;  /* Whether it takes buffers, not a list. */
} BatchReader;

/* `column` is a chudf._values.forms.Binding. */
bool batch_reader_open(BatchReader *reader, PyObject *column);

/* `block` is the shared block that holds `values`, or NULL if they must be copied. */
PyObject *batch_decode(const BatchReader *reader, Codec *codec, Slice values, size_t rows,
                       PyObject *block);

/* The same for a dense Array column that is already split into offsets and elements. */
PyObject *batch_decode_split(const BatchReader *reader, Slice offsets, Slice elements,
                             PyObject *block);

MUST_USE Status batch_encode(Codec *codec, PyObject *column, size_t rows, Buffer *out);

/* Lends bytes to Python. If a reference outlives them, the lender hands over their memory. */
PyObject *shared_block_new(Slice bytes);
void shared_block_adopt(PyObject *block, void *memory);
PyObject *shared_block_view(PyObject *block, Slice part);
