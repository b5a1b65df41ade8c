/* The worker's only thread of its own. It keeps time, so that no loop reads a clock, and runs the
 * relay.
 *
 * It raises a flag on each tick, and the loops lower it between two calls. A flag that stays up
 * therefore shows how long one call has taken, which is how a timeout costs a row nothing. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

extern atomic_bool monitor_tick;

static inline bool monitor_tick_is_due(void) {
    return atomic_load_explicit(&monitor_tick, memory_order_relaxed);
}

void monitor_start(int tick_ms);

/* Makes the ticks at least this frequent. */
void monitor_shorten_tick(int64_t tick_ms);

/* Lowers the flag between two calls. */
void monitor_rearm(void);

/* Lowers it in the middle of a call, whose time goes on counting until monitor_rearm. */
void monitor_rearm_inside_call(void);

/* The monitor's thread runs `expired` once a call has taken `timeout_ms`, and again each second.
 * A timeout of 0 means none. */
void monitor_set_timeout(int64_t timeout_ms, void (*expired)(void));

/* The monitor's thread runs `look` a hundred times a second, and less often during a wait. NULL
 * ends that. */
void monitor_set_routine(void (*look)(void));

/* The time between these two, and that before them, does not count towards the timeout. */
void monitor_begin_wait(void);
void monitor_end_wait(void);

bool monitor_is_this_thread(void);

/* Parks the calling thread for good, and has the monitor's thread run `on_fatal_error`, which must
 * end the process. That thread has its own heap and its own copies of our descriptors, so it works
 * whatever the function has damaged. Safe in a signal handler. */
_Noreturn void monitor_hand_over(void (*on_fatal_error)(void));

/* Passes on what was printed, and ends the thread. */
void monitor_stop(void);
