/* The two pipes to ClickHouse. No Python runs here, and all but pipes_take and pipes_sip are safe
 * in a signal handler. */
#pragma once

#include "chudf/base/error.h"
#include "chudf/base/slice.h"

/* Moves stdin and stdout to private descriptors. User code then reads /dev/null and writes to
 * stderr, so it can neither eat a row nor add one. */
void pipes_take(void);

/* Before pipes_take: leaves the worker an empty input, and returns a descriptor of the real one. */
int pipes_lend_stdin(void);

bool pipes_input_is_file(void);

/* Whether a read would not block, after waiting up to `timeout_ms`, or for ever if that is -1. */
bool pipes_ready(int timeout_ms);

MUST_USE Status pipes_read(uint8_t *into, size_t capacity, size_t *size);

/* Takes in a little input for later, which restarts ClickHouse's write timeout. */
void pipes_sip(void);

/* OUTPUT_CLOSED if nobody reads any more. */
MUST_USE Status pipes_write(Slice bytes);

/* Ends the output, and discards input until it ends, pauses for `pause_ms` or has taken `total_ms`
 * (-1 for no limit). ClickHouse reports unread input as a broken pipe, and hides our message. */
void pipes_finish(int pause_ms, int total_ms);

/* For a forked child, which must not keep the pipes open. */
void pipes_close(void);
