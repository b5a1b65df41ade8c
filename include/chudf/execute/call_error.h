/* Says where a call went wrong, and with which arguments. */
#pragma once

#include "chudf/execute/definition.h"
#include "chudf/execute/flow.h"

/* Where a call went wrong: an argument's index, or one of these. */
#define IN_FUNCTION ((size_t)-1)
#define IN_RESULT ((size_t)-2)

/* Turns the pending exception into the current error. */
COLD MUST_USE Status call_error(const Definition *definition, size_t place);

/* The same for one row's call, whose values, of the declared types, go into the report. `row` is 0
 * for a table function's current row. */
COLD MUST_USE Status call_error_for_row(const Definition *definition, const Flow *flow,
                                        size_t place, const Slice *values, uint64_t row);

/* Appends "argument x: " or "result[2]: " for a place and the current error's path. */
void call_error_put_place(const Definition *definition, size_t place, Buffer *out);

/* Appends "row 3", or "rows 1 to 9" if `last` is larger. */
void call_error_put_rows(uint64_t first, uint64_t last, Buffer *out);
