/* Signs of life for ClickHouse, whose read timeout restarts with every byte on stdout or stderr. */
#pragma once

#include "chudf/base/error.h"
#include "chudf/base/slice.h"

/* A beat is `no_rows`, the output's way to say so, which this copies. If the format has none, it is
 * a space on stderr, provided that `may_print`. */
void heartbeat_open(Slice no_rows, bool may_print);

/* How long a caller may wait between two calls of heartbeat_beat, or -1 if there are no beats. */
int heartbeat_interval_ms(void);

/* Beats if the output has stood still for the interval. Call it between whole rows only. */
MUST_USE Status heartbeat_beat(void);
