/* Finds the rows that a failed call costs, so that one row changes another's answer only where the
 * function cannot safely be called again. */
#include "chudf/execute/job.h"

#include "chudf/base/memory.h"

static void raise_again(Attempt *attempt) {
    error_clear();
    error_path_prepend("%s", attempt->path);
    exception_restore(disown(&attempt->exception));
}

static Slice value_at(const Job *job, size_t column, size_t called, Buffer *scratch) {
    return view_values(&job->views[column], job->view_start + called, 1, scratch);
}

static COLD Status fail(Job *job) {
    Execution *execution = job->execution;
    const Attempt *attempt = &job->attempt;
    if (execution->definition->mode == MODE_BATCH) {
        Status status = call_error(execution->definition, attempt->place);
        error_set_rows(job->first_row, job->first_row + job->rows - 1);
        return status;
    }
    Slice *values = NEW(Slice, execution->arguments.count);
    for (size_t i = 0; i < execution->arguments.count; i++)
        values[i] = value_at(job, i, 0, &execution->arguments.each[i].scratch);
    Status status = call_error_for_row(execution->definition, execution->flow, attempt->place,
                                       values, job->first_row);
    free(values);
    return status;
}

static bool is_constant(const Job *job, size_t column) {
    Buffer first = {0}, other = {0};
    Slice value = value_at(job, column, 0, &first);
    size_t called = 1;
    while (called < job->called_rows && slice_equals(value, value_at(job, column, called, &other)))
        called++;
    buffer_free(&first);
    buffer_free(&other);
    return called == job->called_rows;
}

/* For a LowCardinality column beside constants, ClickHouse sends the dictionary. That starts with
 * the default value, after NULL if it is Nullable. */
static size_t leading_default_rows(Job *job) {
    size_t fewest = 0;
    for (size_t i = 0; i < job->execution->arguments.count; i++) {
        if (is_constant(job, i))
            continue;
        const Type *type = job->views[i].type;
        Buffer *scratch = &job->execution->arguments.each[i].scratch;
        Slice first = value_at(job, i, 0, scratch);
        if (!argument_is_default(first, type))
            return 0;
        bool has_two = value_is_null(first.data, type) &&
                       argument_is_default(value_at(job, i, 1, scratch), type);
        fewest = has_two && fewest != 1 ? 2 : 1;
    }
    return fewest;
}

/* A captured error shows in each row, and a batch_size says what one failure may cost. */
static bool may_lose_whole_batch(const Definition *definition) {
    return definition->captures_errors || definition->batch_size;
}

static COLD Status fail_for_other_rows(Job *job) {
    Status status = fail(job);
    error_hint("on_error would answer the whole batch; set deterministic=True to find the failing "
               "rows, or batch_size to accept the loss of that many");
    return status;
}

static Status recover(Job *job, Executor *executor, RunAttempt run);

static Status try_again(Job *job, Executor *executor, RunAttempt run, size_t from, size_t to) {
    if (from == to)
        return OK;
    TRY(flow_pause_with_heartbeat(job->execution->flow));
    TRY(run(executor, job, from, to));
    return recover(job, executor, run);
}

static Status recover(Job *job, Executor *executor, RunAttempt run) {
    if (!job->attempt.exception)
        return OK;
    raise_again(&job->attempt);
    const Attempt failed = job->attempt;
    if (failed.has_wrong_shape || !policy_covers_exception(&job->execution->policy))
        return fail(job);
    size_t rows = failed.to - failed.from;
    bool was_called = failed.place >= IN_RESULT;
    if (rows > 1 && (job->execution->definition->is_deterministic || !was_called)) {
        exception_discard();
        TRY(try_again(job, executor, run, failed.from, failed.from + rows / 2));
        return try_again(job, executor, run, failed.from + rows / 2, failed.to);
    }
    size_t leading = rows > 1 && rows == job->called_rows ? leading_default_rows(job) : 0;
    if (rows > 1 && !leading && !may_lose_whole_batch(job->execution->definition))
        return fail_for_other_rows(job);
    size_t lost = leading ? leading : rows;
    attempt_answer_error(job, failed.place, failed.from, lost);
    return try_again(job, executor, run, failed.from + lost, failed.to);
}

Status job_finish(Job *job, Executor *executor, RunAttempt run) {
    TRY(recover(job, executor, run));
    return job_commit(job);
}
