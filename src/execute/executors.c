/* Which executor serves a function. */
#include "chudf/execute/executor.h"

#define OPENER(constant, name) name##_executor_open,

Executor *executor_open(Execution *execution) {
    static Executor *(*const BY_MODE[])(Execution *) = {EACH_MODE(OPENER)};
    const Definition *definition = execution->definition;
    Executor *executor = definition_is_concurrent(definition)
                             ? concurrent_executor_open(execution)
                             : BY_MODE[definition->mode](execution);
    return executor && definition->kernel ? kernel_executor_open(executor) : executor;
}
