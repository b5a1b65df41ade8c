/* Table mode: a generator for each input row, one for the whole input, or one without input. */
#pragma once

#include "chudf/execute/executor.h"

typedef struct Table {
    Executor executor;
    PyObject *generator; /* The function, made synchronous if it is not. */
    bool spreads_result;
    bool takes_bare_values; /* The only column is a scalar, so no tuple need wrap it. */

    /* For a function that reads all rows itself. */
    Codec *stream_row;
    Buffer gathered;
    bool is_reading;
    /* What stopped the input. It stands even if the function swallows the exception. */
    Status input_status;
    Error input_error;
} Table;

/* Has CPython write the rows for the current input row, whose values are of the declared types. */
MUST_USE Status table_answer_in_python(Table *table);

/* Calls the function with the first `count` of the arguments' objects, and writes what it yields.
 */
MUST_USE Status table_call(Table *table, size_t count);

/* Takes a row of the current block. */
static ALWAYS_INLINE MUST_USE Status table_take_row(Execution *execution) {
    Input *input = &execution->flow->input;
    TRY(flow_keep_moving(execution->flow));
    TRY(input_take_row(input));
    return execution->arguments.has_casts ? arguments_cast(&execution->arguments, input) : OK;
}

/* The run_once of a function that takes an iterator of all rows. */
MUST_USE Status table_run_stream(Executor *executor);

/* Its run_block in a pool. */
MUST_USE Status table_run_stream_of_chunk(Executor *executor);
