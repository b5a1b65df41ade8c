/* Starts and stops CPython. */
#pragma once

#include "chudf/runtime/python.h"

#include "chudf/base/error.h"

/* `executable` comes from environment_choose. `create_module` makes the module _chudf. */
MUST_USE Status interpreter_start(const char *executable, const char *program,
                                  PyObject *(*create_module)(void));

/* For a worker that will run for a while: what the user's imports made is not scanned for cycles
 * again until the exit. Only the first call counts. */
void interpreter_settle(void);

/* Frees cycles and CPython's free lists. */
void interpreter_collect(void);

/* Finalises Python, which runs atexit handlers and closes files. Release every reference to the
 * user's objects first, or their files stay open. Does nothing if Python never started. */
void interpreter_stop(void);
