/* Which executor serves a function. */
#include "chudf/execute/executor.h"

Executor *executor_open(Execution *execution) {
    static Executor *(*const BY_MODE[])(Execution *) = {
        [MODE_ROW] = row_executor_open,
        [MODE_BATCH] = batch_executor_open,
        [MODE_TABLE] = table_executor_open,
    };
    const Definition *definition = execution->definition;
    return definition_is_concurrent(definition) ? concurrent_executor_open(execution)
                                                : BY_MODE[definition->mode](execution);
}
