/* What /proc tells of the process that started us. Both answer false where it may not be read. */
#pragma once

#include <stdbool.h>

/* A server, clickhouse-local, or a program that embeds chDB. */
bool parent_is_clickhouse(void);

/* Whether one of its threads is blocked until this very process exits. */
bool parent_awaits_our_exit(void);
