/* Keeps root from running code that the server's user could have changed.
 *
 * That user owns the server's folders, so any function could replace what `sudo chudf check` or a
 * replay loads. A guarded process becomes that user, for good, just before it reads such a file. */
#pragma once

#include <stdbool.h>

/* Commands set it for the children that import users' code. */
#define GUARD_VARIABLE "CHUDF_GUARD_ROOT"
/* Names the file from which such a child's words came, which counts as read. */
#define GUARD_SOURCE_VARIABLE "CHUDF_GUARD_SOURCE"

/* Does nothing unless we are root and the server's user, $CHUDF_USER or clickhouse, is not. */
void privileges_start_guard(void);
void privileges_stop_guard(void);
bool privileges_are_guarded(void);

/* Ends the process if it must become the server's user and cannot. */
void privileges_before_reading(const char *path);
