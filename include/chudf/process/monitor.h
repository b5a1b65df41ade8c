/* A thread that keeps time for the row loops, and relays stderr so that printing never blocks. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

/* Set one tick after monitor_rearm. Reading it costs less than reading any clock. */
extern atomic_bool monitor_tick;

static inline bool monitor_tick_is_due(void) {
    return atomic_load_explicit(&monitor_tick, memory_order_relaxed);
}

void monitor_start(int tick_ms);
void monitor_rearm(void);

/* Where the worker's own messages go, whatever the function does to descriptor 2. */
int monitor_stderr(void);

/* Writes all of the text there. Safe in a signal handler. */
void monitor_print(const char *text);

/* Passes on what was printed, and ends the thread. */
void monitor_stop(void);
