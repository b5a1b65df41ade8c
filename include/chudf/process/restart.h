/* An idle pool worker starts its program again in the same process. That frees all that the
 * function loaded, whereas an exit would fail ClickHouse's next query. */
#pragma once

/* Call it first. After a restart, it waits for input, and ends the process if none will come. */
void restart_prepare(char **argv);

/* The monitor must have stopped. Returns only if the program cannot be started. */
void restart_now(void);
