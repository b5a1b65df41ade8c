/* An executor answers the rows of a block in one way: one at a time, as a batch, concurrently, or
 * as a table. executors.c picks one, and execution.c feeds it. */
#pragma once

#include "chudf/execute/arguments.h"
#include "chudf/execute/call_error.h"
#include "chudf/execute/policy.h"

/* What every executor works with. */
typedef struct Execution {
    const Definition *definition;
    Flow *flow;
    struct Executor *executor;
    Arguments arguments;
    Policy policy;
    Codec *result;
    bool is_in_use; /* By a thread that could not be stopped, so nothing here may be freed. */
} Execution;

/* Each kind embeds this as its first member. Only one of the first two is set. */
typedef struct Executor {
    /* Takes every row that the current block has left. */
    Status (*run_block)(struct Executor *self);

    /* For a function that reads its own input, or has none. */
    Status (*run_once)(struct Executor *self);

    /* Optional. Answers the rows that were taken and are still held, because the input has ended,
     * failed or paused. With `keeps_batch`, a batch that is being filled may wait. */
    Status (*settle)(struct Executor *self, bool keeps_batch);

    /* Optional. Gives back the memory that it keeps from block to block. */
    void (*trim)(struct Executor *self);

    /* Optional. Releases what it holds, apart from its own memory. */
    void (*close)(struct Executor *self);

    Execution *execution;
} Executor;

/* Each returns NULL with an exception set, or memory that the caller frees. */
Executor *executor_open(Execution *execution);
Executor *concurrent_executor_open(Execution *execution);

/* Takes over `interpreter`, an executor of rows or of tables, for the rows that it hands back. */
Executor *kernel_executor_open(Executor *interpreter);

#define DECLARE_EXECUTOR(constant, name) Executor *name##_executor_open(Execution *execution);
EACH_MODE(DECLARE_EXECUTOR)

/* Waits for the next block, and prepares its casts. */
MUST_USE Status execution_next_block(Execution *execution, bool *more);

COLD MUST_USE Status execution_wait_for_rate_limit(Execution *execution);

/* Call it before each call that the main thread makes itself. */
static inline MUST_USE Status execution_throttle(Execution *execution) {
    return UNLIKELY(execution->definition->rate_limiter) ? execution_wait_for_rate_limit(execution)
                                                         : OK;
}
