/* From the values of a row to the objects of a call. */
#pragma once

#include "chudf/worker/worker.h"

/* Prepares the casts for a new block's wire types. */
MUST_USE Status arguments_start_block(Worker *worker);

/* Replaces the current row's values with those of the declared types. */
MUST_USE Status arguments_cast(Worker *worker);

/* The same for `rows` values of one argument. `first_row` numbers them. */
MUST_USE Status arguments_cast_column(Worker *worker, size_t index, Slice *values, size_t rows,
                                      uint64_t first_row);

bool arguments_have_null(const Worker *worker);

/* Of the current row, before any cast. It lasts until the next row. */
static inline CacheKey arguments_key(Worker *worker) {
    const Input *input = &worker->input;
    if (LIKELY(input->count == 1))
        return cache_key(input->values[0], worker->wire_types);
    worker->key.size = 0;
    for (size_t i = 0; i < input->count; i++)
        buffer_put_slice(&worker->key, input->values[i]);
    return cache_key(buffer_slice(&worker->key), worker->wire_types);
}

static ALWAYS_INLINE void arguments_release(PyObject **objects, size_t count) {
    for (size_t i = 0; i < count; i++)
        Py_DECREF(objects[i]);
}

/* Fills `worker->call`. After a failure an exception is set, and `*failed` is the argument. */
static ALWAYS_INLINE bool arguments_decode(Worker *worker, const Slice *values, size_t count,
                                           size_t *failed) {
    for (size_t i = 0; i < count; i++) {
        Cursor at = values[i].data;
        worker->call[i] = codec_decode(worker->arguments[i].codec, &at);
        if (UNLIKELY(!worker->call[i])) {
            arguments_release(worker->call, i);
            *failed = i;
            return false;
        }
    }
    return true;
}

/* Where a call went wrong: an argument's index, or one of these. */
#define IN_FUNCTION ((size_t)-1)
#define IN_RESULT ((size_t)-2)

/* Turns the pending exception into the current error. */
COLD MUST_USE Status arguments_blame(const Worker *worker, size_t place);
