/* Feeds an executor one block after another, and looks after the time between them. */
#include "chudf/execute/execute.h"

#include "chudf/base/memory.h"
#include "chudf/execute/executor.h"
#include "chudf/execute/held_answer.h"
#include "chudf/process/guards.h"
#include "chudf/runtime/interpreter.h"

#include <malloc.h>
#include <poll.h>

/* A pool keeps its workers for good, so one huge block must not keep its memory too. */
static void give_back_memory(Execution *execution) {
    monitor_begin_wait();
    input_trim(&execution->flow->input);
    output_trim(&execution->flow->output);
    arguments_trim(&execution->arguments);
    if (execution->executor->trim)
        execution->executor->trim(execution->executor);
    buffer_free(&execution->policy.key);
    interpreter_collect();
    malloc_trim(0);
    monitor_end_wait();
}

static Status rest_between_blocks(Execution *execution) {
    enum { TRIM_AFTER_MS = 1000 };
    Flow *flow = execution->flow;
    int64_t idle_ms = flow->protocol.pool ? execution->definition->idle_ms : 0;
    /* A pool's worker never learns that a query has ended. */
    if (flow->protocol.pool)
        policy_announce_total(&execution->policy);
    TRY(flow_flush(flow));
    if (!idle_ms || idle_ms > TRIM_AFTER_MS) {
        if (flow_await_input(TRIM_AFTER_MS))
            return OK;
        give_back_memory(execution);
        idle_ms -= TRIM_AFTER_MS;
    }
    return idle_ms < 0 || flow_await_input(idle_ms < INT_MAX ? (int)idle_ms : INT_MAX) ? OK
                                                                                       : INPUT_IDLE;
}

Status execution_next_block(Execution *execution, bool *more) {
    Flow *flow = execution->flow;
    TRY(held_answer_send(flow));
    if (flow_is_between_blocks(flow))
        TRY(rest_between_blocks(execution));
    TRY(flow_next_block(flow, more));
    Status status =
        *more ? arguments_start_block(&execution->arguments, execution->definition, &flow->input)
              : OK;
    if (status != OK)
        error_set_rows(flow->input.row + 1, 0);
    return status;
}

Status execution_wait_for_rate_limit(Execution *execution) {
    enum { LONGEST_SLEEP_NS = 100000000 };
    for (;;) {
        OWNED answer = PyObject_CallNoArgs(execution->definition->rate_limiter);
        if (!answer)
            return exception_to_status(NULL);
        double wait_ns = PyFloat_AsDouble(answer) * 1e9;
        if (wait_ns <= 0)
            return OK;
        TRY(flow_pause_with_heartbeat(execution->flow));
        struct timespec sleep = {.tv_nsec =
                                     wait_ns < LONGEST_SLEEP_NS ? (long)wait_ns : LONGEST_SLEEP_NS};
        monitor_begin_wait();
        PyThreadState *state = PyEval_SaveThread();
        nanosleep(&sleep, NULL);
        PyEval_RestoreThread(state);
        monitor_end_wait();
    }
}

static Status settle(Executor *executor, bool keeps_batch) {
    return executor->settle ? executor->settle(executor, keeps_batch) : OK;
}

/* The rows before an input error are answered, and it stands unless one of them fails. */
static Status fail_in_order(Executor *executor) {
    Error error = *last_error();
    TRY(settle(executor, false));
    error_restore(&error);
    return FAIL_INPUT;
}

static Status run_blocks(Executor *executor) {
    Input *input = &executor->execution->flow->input;
    for (bool more = true; more;) {
        Status status = input->rows_left ? OK : execution_next_block(executor->execution, &more);
        if (status == OK && more)
            status = executor->run_block(executor);
        if (status == INPUT_PAUSED) {
            /* A block whose size is known stays one batch, however slowly it arrives. */
            status = settle(executor, input->is_counted);
            more = true;
        } else if (status == FAIL_INPUT) {
            return fail_in_order(executor);
        }
        TRY(status);
    }
    return settle(executor, false);
}

static Status run(Executor *executor) {
    /* Concurrent calls time out one by one, so for them this only catches a held GIL or a blocked
     * event loop. */
    enum { CONCURRENT_GRACE_MS = 1000 };
    static char message[96];
    const Definition *definition = executor->execution->definition;
    int64_t timeout_ms = definition->timeout_ms;
    if (timeout_ms) {
        snprintf(message, sizeof message, "the call took longer than its timeout of %g s",
                 (double)timeout_ms / 1000);
        timeout_ms += definition_is_concurrent(definition) ? CONCURRENT_GRACE_MS : 0;
    }
    guards_set_timeout(timeout_ms, message);
    return executor->run_once ? executor->run_once(executor) : run_blocks(executor);
}

static void close_all(Execution *execution, Executor *executor) {
    KEEP_ERROR;
    guards_check_fork();
    guards_set_timeout(0, NULL);
    if (executor && executor->close)
        executor->close(executor);
    policy_announce_total(&execution->policy);
    shared_block_close(&execution->arguments.shared_block, &execution->flow->input.reader);
    if (execution->is_in_use)
        return;
    free(executor);
    codec_free(execution->result);
    arguments_close(&execution->arguments);
    policy_close(&execution->policy);
    free(execution);
}

Status execute(const Definition *definition, Flow *flow) {
    Execution *execution = NEW(Execution, 1);
    *execution = (Execution){.definition = definition, .flow = flow};
    policy_open(&execution->policy, definition);
    OWNED returns = arguments_open(&execution->arguments, definition)
                        ? PyObject_GetAttrString(definition->function, "returns")
                        : NULL;
    execution->result = codec_of_binding(returns, TRAIT_NONE);
    Executor *executor = execution->result ? executor_open(execution) : NULL;
    execution->executor = executor;
    Status status = !executor                ? exception_to_status(NULL)
                    : definition->is_dry_run ? OK
                                             : run(executor);
    close_all(execution, executor);
    return status;
}
