/* From an Output to the pipe, for a worker and for `chudf stream`. */
#pragma once

#include "chudf/format/output.h"

/* Writes the whole rows. */
MUST_USE Status send_rows(Output *output);

/* Writes bytes that fail the query, if anyone still reads. Send the rows first. */
void send_break(const Output *output, const char *message);

/* The same for an ExecutablePool table, which reads a row count first. */
void send_counted_break(const Output *output, const char *message);

/* Prepares for executable(), where the output may stand still for long, and a LIMIT may leave it
 * unread. `is_checked` tells that the query checks the exit status and logs stderr. */
void send_as_table(const Output *output, int64_t write_timeout_ms, bool is_checked);
