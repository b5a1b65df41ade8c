/* Machine code answers the rows, and the interpreter's executor those that it hands back. */
#include "chudf/execute/kernel_dispatch.h"

#include "chudf/base/memory.h"
#include "chudf/execute/rows.h"
#include "chudf/execute/tables.h"
#include "chudf/process/pipes.h"

typedef struct KernelExecutor {
    Executor executor;
    Executor *interpreter;
    KernelDispatch dispatch;
    CacheMiss miss;
    bool is_table;
} KernelExecutor;

static Status interpret(KernelExecutor *self) {
    Execution *execution = self->executor.execution;
    if (self->is_table)
        return table_answer_in_python((Table *)self->interpreter);
    TRY(row_answer_in_python(execution, &self->miss));
    output_commit(&execution->flow->output, 1);
    return OK;
}

static ALWAYS_INLINE Status answer_row(KernelExecutor *self, Flow *flow, bool has_options) {
    Execution *execution = self->executor.execution;
    Output *output = &flow->output;
    size_t start = output->values->size;
    if (has_options &&
        policy_answer(&execution->policy, &flow->input, execution->arguments.wire_types,
                      output->values, &self->miss)) {
        output_commit(output, 1);
        return OK;
    }
    if (has_options && execution->arguments.has_casts)
        TRY(arguments_cast(&execution->arguments, &flow->input));
    if (UNLIKELY(!dispatch_uses_kernel(&self->dispatch, flow)))
        return interpret(self);
    kernel_run(self->dispatch.kernel, flow->input.values, output->values, output->stride);
    self->dispatch.answered++;
    if (has_options)
        policy_accept(&execution->policy, &self->miss, output->values, start);
    output_commit(output, (size_t)rt.rows + !self->is_table);
    return OK;
}

/* The commonest case, with all that cannot change between two rows tested once. */
static ALWAYS_INLINE void answer_flat_rows(KernelExecutor *self, Flow *flow, size_t count) {
    Input *input = &flow->input;
    InputColumn *columns = input->columns;
    Slice *values = input->values;
    Buffer *out = flow->output.values;
    size_t *committed = flow->output.committed;
    Kernel *kernel = self->dispatch.kernel;
    for (size_t i = 0; i < count; i++)
        if (columns[i].native)
            return;
    arena_enter(&kernel->rows);
    while (input->rows_left && !dispatch_must_pause(&self->dispatch, flow) &&
           !kernel->rows.has_grown) {
        input_advance(input, 1);
        for (size_t i = 0; i < count; i++)
            values[i] = value_take(&columns[i].at, columns[i].type);
        arena_rewind(&kernel->rows);
        kernel->row(values, out, 0);
        *committed = out->size;
        flow->output.rows++;
        self->dispatch.answered++;
    }
    arena_leave(&kernel->rows);
}

/* Inlined once for each common case, as in rows.c. */
static ALWAYS_INLINE Status answer_rows_of(KernelExecutor *self, size_t count, bool has_options) {
    Flow *flow = self->executor.execution->flow;
    for (;;) {
        TRY(dispatch_keep_moving(&self->dispatch, flow));
        if (flow->input.rows_left == 0)
            return OK;
        TRY(input_take_row_of(&flow->input, count));
        TRY(answer_row(self, flow, has_options));
        if (!has_options && !self->is_table && flow->input.is_columnar &&
            dispatch_is_prepared(&self->dispatch, flow))
            answer_flat_rows(self, flow, count);
    }
}

static __attribute__((noinline)) Status answer_rows(KernelExecutor *self) {
    const Execution *execution = self->executor.execution;
    size_t count = execution->arguments.count;
    if (policy_may_skip_calls(&execution->policy) || execution->policy.captures_errors ||
        execution->arguments.has_casts)
        return answer_rows_of(self, count, true);
    if (count == 1)
        return answer_rows_of(self, 1, false);
    return count == 2 ? answer_rows_of(self, 2, false) : answer_rows_of(self, count, false);
}

static Status run_block(Executor *executor) {
    KernelExecutor *self = (KernelExecutor *)executor;
    if (_setjmp(host.hand_back)) {
        output_roll_back(&executor->execution->flow->output);
        arena_leave(&self->dispatch.kernel->rows);
        TRY(dispatch_hand_back(&self->dispatch));
        TRY(interpret(self));
    }
    TRY(answer_rows(self));
    return dispatch_end_block(&self->dispatch);
}

static void close_both(Executor *executor) {
    Executor *interpreter = ((KernelExecutor *)executor)->interpreter;
    dispatch_close(&((KernelExecutor *)executor)->dispatch);
    if (interpreter->close)
        interpreter->close(interpreter);
    free(interpreter);
}

Executor *kernel_executor_open(Executor *interpreter) {
    Execution *execution = interpreter->execution;
    KernelExecutor *self = NEW(KernelExecutor, 1);
    *self = (KernelExecutor){
        .executor = {.run_block = run_block, .close = close_both, .execution = execution},
        .interpreter = interpreter,
        .is_table = execution->definition->mode == MODE_TABLE};
    input_allow_pieces(&execution->flow->input);
    /* A kernel outruns the pipe, so ClickHouse waits least if each read empties it. */
    execution->flow->input.reader.read_ahead = WORKER_PIPE_SIZE;
    dispatch_open(&self->dispatch, execution);
    return &self->executor;
}
