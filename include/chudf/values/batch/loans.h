/* How the files of values/batch borrow from a shared block. */
#pragma once

#include "chudf/values/batch.h"

/* Whether `part` lies inside the block, which may be NULL, and is aligned for values of `width`. */
bool shared_block_can_lend(PyObject *block, Slice part, size_t width);

/* A writable memoryview of a part. */
PyObject *shared_block_view(PyObject *block, Slice part);

/* Keeps the block's memory for a borrower that may give it back on any thread, without the GIL. */
typedef struct Loan Loan;
Loan *loan_take(PyObject *block);
void loan_return(Loan *loan);
