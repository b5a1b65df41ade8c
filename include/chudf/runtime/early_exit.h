/* os._exit skips the handlers that catch C's exit, and its status 0 would pass a table function's
 * first rows for all of them. While a guard stands, it fails as a crash does. */
#pragma once

void early_exit_guard(void);
void early_exit_allow(void);
