/* Row mode, in the steps that the executor of kernels shares. */
#pragma once

#include "chudf/execute/executor.h"

/* Has CPython answer the current row, whose values are of the declared types. The caller commits.
 */
MUST_USE Status row_answer_in_python(Execution *execution, const CacheMiss *miss);
