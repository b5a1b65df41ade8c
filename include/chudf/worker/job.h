/* Rows that wait for one call: a batch, or one row of a concurrent function. */
#pragma once

#include "chudf/worker/worker.h"

typedef struct Job {
    uint64_t first_row;
    size_t rows;
    size_t called_rows; /* The others are answered by on_null or by the cache. */
    size_t size;        /* Of their arguments. */
    Buffer *copies;     /* For each argument. */
    Slice *columns;     /* The called rows' values: in `copies`, or still in the input's block. */
    Buffer plan;        /* With on_null or a cache: each row's answer, or its key. */
    const Type *wire_types;
    PyObject *handle; /* Of a call in flight. */
} Job;

void job_open(Job *job, const Worker *worker);
void job_trim(Job *job, const Worker *worker);

/* Whether it has `most` rows or, where the input does not mark its blocks, enough bytes. */
bool job_is_full(const Job *job, const Worker *worker, size_t most);

/* Adds rows of the current block until the job is full. */
MUST_USE Status job_fill(Job *job, Worker *worker, size_t most);

/* The tuple to call with. NULL with an exception set, and `*place` where it arose. */
PyObject *job_arguments(Job *job, Worker *worker, size_t *place);

/* Commits the job's rows and empties it. `result` is NULL if an exception arose at `place`,
 * and is ignored if no row needed the call. */
MUST_USE Status job_finish(Job *job, Worker *worker, PyObject *result, size_t place);
