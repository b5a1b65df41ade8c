/* Rows that wait for one call: a batch, or one row of a concurrent function.
 *
 * job.c gathers them and writes their answers, attempt.c makes the call's objects and encodes its
 * result, and recovery.c finds the rows that a failure costs. */
#pragma once

#include "chudf/execute/executor.h"
#include "chudf/execute/pending_calls.h"

/* One call, with some of a job's called rows. */
typedef struct Attempt {
    size_t from;
    size_t to;
    PyObject *exception; /* NULL unless it failed. */
    size_t place;
    char *path;
    bool
        has_wrong_shape; /* Its result was not a value for each row, which on_error never covers. */
} Attempt;

typedef struct Job {
    Execution *execution;
    PendingCalls *pending;
    uint64_t first_row;
    size_t rows;
    size_t called_rows; /* The others are answered by on_null, the cache or an equal row. */

    /* The called rows' arguments: in `copies`, or still in the input's block. */
    ColumnBuilder *copies;
    PyObject **lent; /* For each of the copies, the shared block that the call borrows, or NULL. */
    ColumnView *views;
    size_t view_start;
    bool is_in_block;

    Buffer plan;         /* Where calls may be spared: a Step for each row. */
    Buffer early;        /* The answers that were known at once, end to end. */
    Buffer called_steps; /* A size_t for each called row: its index in the plan. */

    Attempt attempt;
    ColumnBuilder answers; /* Of the called rows, in order. */
    PyObject *handle;      /* Of a call in flight. */
} Job;

/* The jobs of one executor share `pending`. */
void job_open(Job *job, Execution *execution, PendingCalls *pending);

/* These two also take a zeroed Job. */
void job_close(Job *job);
void job_trim(Job *job);

bool job_is_full(const Job *job);

/* Adds rows of the current block until the job is full. */
MUST_USE Status job_fill(Job *job);

/* Whether more rows are about to arrive for a block whose size is not known. */
bool jobs_block_goes_on(const Execution *execution);

/* The number in the input of a called row. */
uint64_t job_row_number(const Job *job, size_t called);

/* Keeps a called row's answer, which stands in for a result, out of the cache. */
void job_mark_failed(Job *job, size_t called);

/* Commits every row's answer, and empties the job. */
MUST_USE Status job_commit(Job *job);

/* Starts an attempt, and returns the tuple to call with, or NULL if it has failed already. */
PyObject *attempt_begin(Job *job, size_t from, size_t to);

/* Encodes the call's result, or takes the pending exception if that is NULL. It may run on the
 * thread that made the call, but for one job at a time. */
void attempt_end(Job *job, PyObject *result);

/* Gives `count` called rows, from `first` on, the answer for the pending exception. */
void attempt_answer_error(Job *job, size_t place, size_t first, size_t count);

/* Makes one attempt from start to end. Its failure is left in `job->attempt`. */
typedef Status (*RunAttempt)(Executor *executor, Job *job, size_t from, size_t to);

/* After the attempt with all called rows: makes any further ones that on_error allows, and commits
 * the job. */
MUST_USE Status job_finish(Job *job, Executor *executor, RunAttempt run);
