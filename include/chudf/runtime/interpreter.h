/* Starts and stops CPython. */
#pragma once

#include "chudf/runtime/python.h"

#include "chudf/base/error.h"

/* `executable` comes from environment_choose. `create_module` makes the module _chudf. */
MUST_USE Status interpreter_start(const char *executable, const char *program,
                                  PyObject *(*create_module)(void));

/* Call once the user's imports are done: what they made is never scanned for cycles again. */
void interpreter_settle(void);

/* Frees cycles and CPython's free lists. */
void interpreter_collect(void);

/* Runs atexit handlers and flushes files. Does nothing if the interpreter never started. */
void interpreter_stop(void);
