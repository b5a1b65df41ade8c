/* Passes on what the worker and the function print, so that printing never blocks even if
 * ClickHouse does not read stderr. The monitor's thread does the passing. */
#pragma once

#include <poll.h>
#include <stdbool.h>

/* Sends descriptors 1 and 2 through the relay. */
void relay_open(void);

/* Where the worker's own messages go, whatever the function does to descriptor 2. */
int relay_descriptor(void);

/* Writes all of the text there. */
void relay_print(const char *text);

/* Waits a moment for all that was printed to be passed on. */
void relay_settle(void);

/* Sends a newline, and tells whether someone reads it within a moment. */
bool relay_has_reader(void);

/* Points descriptors 1 and 2 at the stderr that we were given. */
void relay_bypass(void);

/* Leaves the descriptors as relay_open found them, and returns the highest of them. */
int relay_give_back(void);

/* Sends ClickHouse a space on stderr. */
void relay_send_heartbeat(void);

/* For the monitor's thread. relay_watch fills in what to poll, and returns the longest wait in
 * milliseconds, or -1. relay_step acts on the result. */
enum { RELAY_WATCHED = 2 };
int relay_watch(struct pollfd *watched);
void relay_step(const struct pollfd *watched);
void relay_pass_on_the_rest(void);
