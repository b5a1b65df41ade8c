/* What /proc tells of the process that started us. */
#pragma once

#include <stdbool.h>

/* A server, clickhouse-local, or a program that embeds chDB. False if /proc is hidden. */
bool parent_is_clickhouse(void);

/* Whether ClickHouse cannot be ruled out as the reader of `output`. It may be the parent, or stand
 * behind a wrapper that shares the pipe, or /proc may be hidden. */
bool parent_may_lead_to_clickhouse(int output);

/* Whether it is ClickHouse, and /proc shows what its threads are blocked in. */
bool parent_shows_its_waits(void);

/* Whether one of its threads is blocked until this very process exits. False if /proc is hidden. */
bool parent_awaits_our_exit(void);
