/* Row mode: decode, call, encode and free, one row at a time. */
#include "chudf/execute/rows.h"

#include "chudf/base/memory.h"

static COLD Status handle_failure(Execution *execution, size_t place) {
    Flow *flow = execution->flow;
    uint64_t row = flow->input.row;
    if (!policy_covers_exception(&execution->policy))
        return call_error_for_row(execution->definition, flow, place, flow->input.values, row);
    output_roll_back(&flow->output);
    policy_answer_error(&execution->policy, place, row, row, 1, flow->output.values);
    return OK;
}

/* False with an exception set, and `*place` where it arose. */
static ALWAYS_INLINE bool call(Execution *execution, Flow *flow, size_t count, size_t *place) {
    Arguments *arguments = &execution->arguments;
    if (UNLIKELY(!arguments_decode(arguments, flow->input.values, count, place)))
        return false;
    PyObject *result = call_directly(execution->definition->callable, arguments->objects, count);
    arguments_release(arguments->objects, count);
    *place = IN_FUNCTION;
    if (UNLIKELY(!result))
        return false;
    Status status = codec_encode(execution->result, result, flow->output.values);
    Py_DECREF(result);
    *place = IN_RESULT;
    return status == OK;
}

static ALWAYS_INLINE Status answer_plainly(Execution *execution, Flow *flow, size_t count) {
    size_t place;
    return LIKELY(call(execution, flow, count, &place)) ? OK : handle_failure(execution, place);
}

static ALWAYS_INLINE Status answer_by_call(Execution *execution, Flow *flow, size_t count,
                                           const CacheMiss *miss) {
    TRY(execution_throttle(execution));
    size_t start = flow->output.values->size;
    size_t place;
    if (UNLIKELY(!call(execution, flow, count, &place)))
        return handle_failure(execution, place);
    policy_accept(&execution->policy, miss, flow->output.values, start);
    return OK;
}

Status row_answer_in_python(Execution *execution, const CacheMiss *miss) {
    return answer_by_call(execution, execution->flow, execution->arguments.count, miss);
}

static ALWAYS_INLINE Status answer_with_options(Execution *execution, Flow *flow, size_t count) {
    Arguments *arguments = &execution->arguments;
    CacheMiss miss;
    if (policy_answer(&execution->policy, &flow->input, arguments->wire_types, flow->output.values,
                      &miss))
        return OK;
    if (arguments->has_casts)
        TRY(arguments_cast(arguments, &flow->input));
    return answer_by_call(execution, flow, count, &miss);
}

/* Inlined once for each common case, so that the compiler unrolls the loops over arguments. */
static ALWAYS_INLINE Status answer_block(Execution *execution, size_t count, bool has_options) {
    Flow *flow = execution->flow;
    while (flow->input.rows_left > 0) {
        TRY(input_take_row_of(&flow->input, count));
        TRY(has_options ? answer_with_options(execution, flow, count)
                        : answer_plainly(execution, flow, count));
        output_commit(&flow->output, 1);
        TRY(flow_keep_moving(flow));
    }
    return OK;
}

static Status run_block(Executor *executor) {
    Execution *execution = executor->execution;
    size_t count = execution->arguments.count;
    if (policy_may_skip_calls(&execution->policy) || execution->policy.captures_errors ||
        execution->arguments.has_casts || execution->definition->rate_limiter)
        return count == 1 ? answer_block(execution, 1, true) : answer_block(execution, count, true);
    if (count == 1)
        return answer_block(execution, 1, false);
    return count == 2 ? answer_block(execution, 2, false) : answer_block(execution, count, false);
}

Executor *row_executor_open(Execution *execution) {
    Executor *executor = NEW(Executor, 1);
    *executor = (Executor){.run_block = run_block, .execution = execution};
    return executor;
}
