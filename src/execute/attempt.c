/* One call with some of a job's rows: its arguments, and its result. */
#include "chudf/execute/job.h"

#include "chudf/base/memory.h"
#include "chudf/process/guards.h"

static void take_failure(Attempt *attempt, size_t place) {
    attempt->exception = exception_take();
    attempt->place = place;
    free(attempt->path);
    attempt->path = text_copy(last_error()->path);
    error_clear();
}

/* The function may change what it is lent, so rows that may be tried again are copied. */
static PyObject *block_to_lend(Job *job, size_t index) {
    Execution *execution = job->execution;
    const BatchReader *reader = &execution->arguments.each[index].batch;
    if (reader->handover == HANDOVER_LIST || execution->definition->answers_errors)
        return NULL;
    if (!job->is_in_block)
        return job->lent[index] = shared_block_of_builder(reader, &job->copies[index]);
    const Reader *input = &execution->flow->input.reader;
    PyObject **block = &execution->arguments.shared_block;
    *block = *block ? *block : shared_block_new((Slice){input->mark, reader_since_mark(input)});
    return *block;
}

static PyObject *decode_argument(Job *job, size_t index) {
    Argument *argument = &job->execution->arguments.each[index];
    const ColumnView *view = &job->views[index];
    const Attempt *attempt = &job->attempt;
    if (job->execution->definition->mode != MODE_BATCH)
        return codec_decode(argument->codec,
                            &(Cursor){view_values(view, 0, 1, &argument->scratch).data});
    PyObject *block = block_to_lend(job, index);
    return PyErr_Occurred()
               ? NULL
               : batch_decode(&argument->batch, argument->codec, view,
                              job->view_start + attempt->from, attempt->to - attempt->from, block);
}

PyObject *attempt_begin(Job *job, size_t from, size_t to) {
    size_t count = job->execution->arguments.count;
    job->attempt = (Attempt){.from = from, .to = to, .path = job->attempt.path};
    for (size_t i = 0; !job->is_in_block && i < count; i++)
        job->views[i] = builder_view(&job->copies[i]);
    OWNED arguments = PyTuple_New((Py_ssize_t)count);
    if (!arguments)
        take_failure(&job->attempt, IN_FUNCTION);
    for (size_t i = 0; arguments && i < count; i++) {
        PyObject *argument = decode_argument(job, i);
        if (!argument) {
            take_failure(&job->attempt, i);
            return NULL;
        }
        PyTuple_SET_ITEM(arguments, (Py_ssize_t)i, argument);
    }
    return disown(&arguments);
}

void attempt_answer_error(Job *job, size_t place, size_t first, size_t count) {
    Policy *policy = &job->execution->policy;
    Buffer answer = {0};
    policy_answer_error(policy, place, job_row_number(job, first),
                        job_row_number(job, first + count - 1), count, &answer);
    policy_accept_column(policy, &job->answers);
    for (size_t called = first; called < first + count; called++) {
        builder_read_value(&job->answers, &(Cursor){buffer_slice(&answer).data});
        job_mark_failed(job, called);
    }
    buffer_free(&answer);
}

typedef struct JobRowErrors {
    RowErrorHandler on_row_error;
    Job *job;
} JobRowErrors;

static bool answer_row_error(RowErrorHandler *on_row_error, size_t row,
                             ColumnBuilder *Py_UNUSED(out)) {
    Job *job = ((JobRowErrors *)on_row_error)->job;
    if (!policy_covers_exception(&job->execution->policy))
        return false;
    attempt_answer_error(job, IN_RESULT, job->attempt.from + row, 1);
    return true;
}

static bool encode_column(Job *job, PyObject *result, ColumnBuilder *out) {
    Execution *execution = job->execution;
    Attempt *attempt = &job->attempt;
    JobRowErrors each = {{answer_row_error}, job};
    BatchOutcome outcome =
        batch_encode(execution->result, result, attempt->to - attempt->from, out,
                     execution->definition->answers_errors ? &each.on_row_error : NULL);
    attempt->has_wrong_shape = outcome == BATCH_WRONG_SHAPE;
    return outcome == BATCH_DONE;
}

static bool encode_value(Job *job, PyObject *result, ColumnBuilder *out) {
    Buffer value = {0};
    bool fits = codec_encode(job->execution->result, result, &value) == OK;
    if (fits)
        builder_read_value(out, &(Cursor){buffer_slice(&value).data});
    buffer_free(&value);
    return fits;
}

void attempt_end(Job *job, PyObject *result) {
    guards_check_fork();
    const Policy *policy = &job->execution->policy;
    ColumnBuilder *out = policy_results_of(policy, &job->answers);
    bool is_batch = job->execution->definition->mode == MODE_BATCH;
    if (result && (is_batch ? encode_column : encode_value)(job, result, out)) {
        policy_accept_column(policy, &job->answers);
        return;
    }
    take_failure(&job->attempt, result ? IN_RESULT : IN_FUNCTION);
    builder_cut(&job->answers, job->attempt.from);
}
