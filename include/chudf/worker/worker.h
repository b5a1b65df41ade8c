/* The state of `chudf run`, and the steps that its loops share. */
#pragma once

#include "chudf/values/batch.h"

#include "chudf/descriptor/spec.h"
#include "chudf/format/input.h"
#include "chudf/format/output.h"
#include "chudf/process/monitor.h"
#include "chudf/values/cast.h"
#include "chudf/worker/cache.h"

typedef enum Mode { MODE_UNKNOWN, MODE_ROW, MODE_BATCH, MODE_TABLE } Mode;

typedef struct Argument {
    Codec *codec;
    BatchReader batch;
    const Type *wire; /* What `cast` was made for. */
    Cast *cast;
    Buffer scratch;
} Argument;

typedef struct Worker {
    /* From the command line and the descriptor. */
    const char *name;
    const char *target;
    const FunctionSpec *spec; /* NULL for a .py file. */
    Format input_format;
    Format output_format;
    bool is_call;
    bool breaks_if_unknown; /* Whether a function that fails to load may be a table function. */

    /* From the loaded function. */
    PyObject *function; /* A chudf._function.definition.Function. */
    PyObject *callable;
    Mode mode;
    size_t batch_size;
    size_t concurrency;
    int64_t timeout_ms;
    bool is_async;
    bool skips_null;
    bool answers_errors;
    bool shows_values;
    FieldList argument_fields;
    FieldList result_fields;
    Argument *arguments;
    PyObject **call; /* One object for each argument. call[-1] is ours too. */
    Codec *result;
    Cache *cache;

    Input input;
    Output output;
    const Type *wire_types; /* A Tuple of them. */
    bool has_casts;
    bool owes_header;
    bool holds_rows; /* Jobs are unanswered, so a read must not block. */
    Buffer key;
    uint64_t block_start; /* Rows before the block. */
    PyObject *literal_io; /* For `chudf call`, what takes the place of chudf._text. */
    PyObject *text_reader;
    PyObject *text_writer;
    uint64_t rows_written;  /* As text. */
    PyObject *shared_block; /* Keeps the reader's memory alive for the arrays that point into it. */
    int64_t last_write_ms;
    volatile bool output_is_busy; /* Half a row is being encoded, or the output has ended. */
    volatile bool is_flushing;

    /* For the report. Where `failed_row` is 0, the failure lies in the current row. */
    uint64_t failed_row;
    uint64_t failed_last_row;
    uint64_t first_unanswered; /* With jobs: a crash lies between this row and the current one. */
    Buffer notes;
} Worker;

/* function.c: reads `worker->function`, and builds the converters. */
MUST_USE Status worker_configure(Worker *worker);
void worker_open_output(Worker *worker, FieldList *results);

/* For a chudf._values.forms.Binding. */
Codec *worker_codec_of(PyObject *column, unsigned traits);

/* flow.c: keeps both pipes moving. */
void worker_open_input(Worker *worker);
MUST_USE Status worker_next_block(Worker *worker, bool *more);
MUST_USE Status worker_flush(Worker *worker);
MUST_USE Status worker_pause(Worker *worker);

static inline MUST_USE Status worker_keep_moving(Worker *worker) {
    enum { FLUSH_SIZE = 128 * 1024 };
    bool due = worker->output.values[0].size >= FLUSH_SIZE || monitor_tick_is_due();
    return UNLIKELY(due) ? worker_pause(worker) : OK;
}

/* text.c: TabSeparated and JSONEachRow, through chudf._text. */
MUST_USE Status worker_open_text(Worker *worker);
MUST_USE Status worker_write_text(Worker *worker);
MUST_USE Status worker_break_text(Worker *worker, const char *message);

/* The loops. Each runs until the input ends. */
MUST_USE Status run_rows(Worker *worker);
MUST_USE Status run_jobs(Worker *worker);
MUST_USE Status run_table(Worker *worker);

/* report.c: reports a failure, and ends the interpreter and the pipes. Returns the exit status. */
int worker_finish(Worker *worker, Status status);

/* Ends the process with whole rows and a last line, without Python. For signal handlers. */
_Noreturn void worker_abandon(Worker *worker, const char *message);

/* Adds what helps to understand a failed call with these arguments, of the declared types. */
void worker_note_call(Worker *worker, const Slice *values, uint64_t row);

/* guards.c: for a function that crashes, exits or forks. */
void guards_install(Worker *worker);
void guards_enable_tracebacks(void);
void guards_disable_tracebacks(void);
void guards_disarm(void);

/* Ends a forked child that has returned into the worker's loop. */
void guards_check_fork(void);

void guards_end_children(void);
