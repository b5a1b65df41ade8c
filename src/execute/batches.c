/* Batch mode: one call at a time, with whole columns. */
#include "chudf/execute/job.h"

#include "chudf/base/memory.h"

typedef struct BatchExecutor {
    Executor executor;
    PendingCalls pending;
    Job job;
    bool has_failed;
} BatchExecutor;

static Status run_attempt(Executor *executor, Job *job, size_t from, size_t to) {
    TRY(execution_throttle(executor->execution));
    OWNED arguments = attempt_begin(job, from, to);
    if (arguments) {
        OWNED result = PyObject_Call(executor->execution->definition->callable, arguments, NULL);
        attempt_end(job, result);
    }
    return OK;
}

static Status settle(Executor *executor, bool keeps_batch) {
    BatchExecutor *self = (BatchExecutor *)executor;
    Job *job = &self->job;
    executor->execution->flow->holds_rows = false;
    if (keeps_batch || job->rows == 0 || self->has_failed)
        return OK;
    Status status = job->called_rows ? run_attempt(executor, job, 0, job->called_rows) : OK;
    status = status == OK ? job_finish(job, executor, run_attempt) : status;
    self->has_failed = status != OK;
    return status;
}

static Status run_block(Executor *executor) {
    Execution *execution = executor->execution;
    Input *input = &execution->flow->input;
    Job *job = &((BatchExecutor *)executor)->job;
    while (input->rows_left > 0) {
        TRY(job_fill(job));
        if (job_is_full(job))
            TRY(settle(executor, false));
    }
    if (jobs_block_goes_on(execution))
        return OK;
    TRY(settle(executor, false));
    shared_block_close(&execution->arguments.shared_block, &input->reader);
    return OK;
}

static void trim(Executor *executor) { job_trim(&((BatchExecutor *)executor)->job); }

static void close_executor(Executor *executor) {
    BatchExecutor *self = (BatchExecutor *)executor;
    job_close(&self->job);
    pending_calls_free(&self->pending);
}

Executor *batch_executor_open(Execution *execution) {
    BatchExecutor *self = NEW(BatchExecutor, 1);
    self->executor = (Executor){.run_block = run_block,
                                .settle = settle,
                                .trim = trim,
                                .close = close_executor,
                                .execution = execution};
    job_open(&self->job, execution, &self->pending);
    return &self->executor;
}
