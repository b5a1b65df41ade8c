/* Moves bytes between ClickHouse and the program of `chudf stream`, on one thread, so that neither
 * can stall the other. */
#pragma once

#include "chudf/stream/child.h"
#include "chudf/stream/rows.h"

/* Runs until the program and its output have ended. Keeps the end of its stderr in `tail`. */
MUST_USE Status pump_run(Child *child, RowWriter *writer, Buffer *tail);

/* Keeps the end of what is left in the stderr of a stopped child. */
void pump_last_errors(Child *child, Buffer *tail);
