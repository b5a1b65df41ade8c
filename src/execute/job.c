#include "chudf/execute/job.h"

#include "chudf/base/memory.h"
#include "chudf/process/pipes.h"

/* Where the input does not mark its blocks, a batch ends at one of these sizes, or at a pause. */
enum { UNCOUNTED_ROWS = 1 << 16, UNCOUNTED_BYTES = 64 << 20, POOL_PAUSE_MS = 1, PAUSE_MS = 20 };

typedef enum StepKind { STEP_EARLY, STEP_CALL, STEP_FAILED_CALL, STEP_SAME } StepKind;

/* How one row gets its answer. */
typedef struct Step {
    StepKind kind;
    PendingCall *call; /* With a cache, unless the answer was early. */
} Step;

static Step *steps_of(const Job *job) { return (Step *)job->plan.data; }

static size_t step_index(const Job *job, size_t called) {
    return ((const size_t *)job->called_steps.data)[called];
}

static bool has_plan(const Job *job) { return policy_may_skip_calls(&job->execution->policy); }

void job_open(Job *job, Execution *execution, PendingCalls *pending) {
    const FieldList *fields = &execution->definition->arguments;
    *job = (Job){.execution = execution,
                 .pending = pending,
                 .copies = NEW(ColumnBuilder, fields->count),
                 .lent = NEW(PyObject *, fields->count),
                 .views = NEW(ColumnView, fields->count)};
    for (size_t i = 0; i < fields->count; i++)
        builder_open(&job->copies[i], fields->items[i].type);
    builder_open(&job->answers, execution->policy.answer_type);
}

void job_close(Job *job) {
    if (!job->execution)
        return;
    for (size_t row = 0; row < job->plan.size / sizeof(Step); row++)
        if (steps_of(job)[row].call)
            pending_call_release(steps_of(job)[row].call);
    for (size_t i = 0; i < job->execution->arguments.count; i++) {
        shared_block_close_builder(&job->lent[i], &job->copies[i]);
        builder_close(&job->copies[i]);
    }
    builder_close(&job->answers);
    buffer_free(&job->plan);
    buffer_free(&job->early);
    buffer_free(&job->called_steps);
    free(job->copies);
    free((void *)job->lent);
    free(job->views);
    free(job->attempt.path);
    Py_XDECREF(job->attempt.exception);
    Py_XDECREF(job->handle);
}

void job_trim(Job *job) {
    if (!job->execution)
        return;
    for (size_t i = 0; i < job->execution->arguments.count; i++)
        builder_trim(&job->copies[i]);
    builder_trim(&job->answers);
    buffer_trim(&job->plan);
    buffer_trim(&job->early);
    buffer_trim(&job->called_steps);
}

static size_t most_rows(const Job *job) {
    const Definition *definition = job->execution->definition;
    if (definition->mode != MODE_BATCH)
        return 1;
    return definition->batch_size                   ? definition->batch_size
           : job->execution->flow->input.is_counted ? SIZE_MAX
                                                    : UNCOUNTED_ROWS;
}

bool job_is_full(const Job *job) {
    const Input *input = &job->execution->flow->input;
    size_t size = 0;
    for (size_t i = 0; !input->is_counted && i < input->count; i++)
        size += builder_size(&job->copies[i]);
    return job->rows == most_rows(job) || size >= UNCOUNTED_BYTES;
}

bool jobs_block_goes_on(const Execution *execution) {
    const Flow *flow = execution->flow;
    if (flow->input.is_counted || flow->input.reader.ended || input_has_ended_chunk(&flow->input))
        return false;
    return pipes_ready(execution->definition->mode != MODE_BATCH ? 0
                       : flow->protocol.pool                     ? POOL_PAUSE_MS
                                                                 : PAUSE_MS);
}

static Step plan_step(Job *job) {
    Execution *execution = job->execution;
    CacheMiss miss;
    if (policy_answer(&execution->policy, &execution->flow->input, execution->arguments.wire_types,
                      &job->early, &miss))
        return (Step){STEP_EARLY, NULL};
    bool is_new = true;
    PendingCall *call =
        miss.is_cached ? pending_call_acquire(job->pending, &miss.key, &is_new) : NULL;
    return (Step){is_new ? STEP_CALL : STEP_SAME, call};
}

static Status add_row(Job *job) {
    Arguments *arguments = &job->execution->arguments;
    Input *input = &job->execution->flow->input;
    TRY(input_take_row(input));
    Step step = has_plan(job) ? plan_step(job) : (Step){STEP_CALL, NULL};
    if (step.kind == STEP_CALL) {
        TRY(arguments->has_casts ? arguments_cast(arguments, input) : OK);
        for (size_t i = 0; i < input->count; i++)
            builder_read_value(&job->copies[i], &(Cursor){input->values[i].data});
        if (has_plan(job))
            buffer_append(&job->called_steps, &job->rows, sizeof job->rows);
        job->called_rows++;
    }
    if (has_plan(job))
        buffer_append(&job->plan, &step, sizeof step);
    job->rows++;
    return OK;
}

static Status add_many_rows(Job *job) {
    Input *input = &job->execution->flow->input;
    size_t most = most_rows(job) - job->rows;
    uint64_t before = input->row;
    job->is_in_block = input_offers_views(input);
    if (job->is_in_block) {
        size_t rows = input->rows_left < most ? input->rows_left : most;
        memcpy(job->views, input_take_views(input, rows, &job->view_start),
               input->count * sizeof(ColumnView));
    } else {
        TRY(input_gather(input, most, job->copies));
    }
    job->called_rows = job->rows += input->row - before;
    return OK;
}

Status job_fill(Job *job) {
    Execution *execution = job->execution;
    Flow *flow = execution->flow;
    if (job->rows == 0)
        job->first_row = flow->input.row + 1;
    bool looks_at_each_row = execution->definition->mode != MODE_BATCH || has_plan(job) ||
                             execution->arguments.has_casts;
    while (flow->input.rows_left > 0 && !job_is_full(job)) {
        TRY(looks_at_each_row ? add_row(job) : add_many_rows(job));
        flow->holds_rows |= !flow->input.is_counted;
    }
    return OK;
}

uint64_t job_row_number(const Job *job, size_t called) {
    return job->first_row + (has_plan(job) ? step_index(job, called) : called);
}

void job_mark_failed(Job *job, size_t called) {
    if (has_plan(job))
        steps_of(job)[step_index(job, called)].kind = STEP_FAILED_CALL;
}

static void complete_call(Job *job, const Step *step, Slice answer) {
    if (step->kind == STEP_CALL)
        cache_put(job->execution->policy.cache, &step->call->key, answer);
    pending_call_complete(job->pending, step->call, answer, step->kind == STEP_FAILED_CALL);
}

/* Puts the called rows' answers among the others. */
static void follow_plan(Job *job, const ColumnView *answers, Buffer *out) {
    Policy *policy = &job->execution->policy;
    Cursor early = buffer_slice(&job->early).data;
    for (size_t row = 0, called = 0; row < job->rows; row++) {
        const Step *step = &steps_of(job)[row];
        size_t start = out->size;
        if (step->kind == STEP_EARLY) {
            buffer_put_slice(out, value_take(&early, policy->answer_type));
        } else if (step->kind == STEP_SAME) {
            buffer_put_slice(out, buffer_slice(&step->call->answer));
            policy->failed_rows += step->call->has_failed;
        } else {
            view_write_row(answers, called++, out);
            if (step->call)
                complete_call(job, step,
                              (Slice){buffer_slice(out).data + start, out->size - start});
        }
        if (step->call)
            pending_call_release(step->call);
    }
}

Status job_commit(Job *job) {
    Flow *flow = job->execution->flow;
    ColumnView answers = builder_view(&job->answers);
    if (has_plan(job)) {
        follow_plan(job, &answers, flow->output.values);
        output_commit(&flow->output, job->rows);
    }
    Status status = has_plan(job) ? flow_keep_moving(flow) : flow_put_views(flow, &answers);
    job->rows = job->called_rows = job->view_start = 0;
    job->plan.size = job->early.size = job->called_steps.size = 0;
    job->is_in_block = false;
    builder_cut(&job->answers, 0);
    for (size_t i = 0; i < flow->input.count; i++) {
        shared_block_close_builder(&job->lent[i], &job->copies[i]);
        builder_cut(&job->copies[i], 0);
    }
    return status;
}
