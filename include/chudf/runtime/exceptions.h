/* Between Python's exceptions and our Status. */
#pragma once

#include "chudf/runtime/python.h"

#include "chudf/base/error.h"

/* Adds ConversionError, UsageError and InputError to the module _chudf. */
bool exceptions_add(PyObject *module);

/* Raises the one of those three that stands for `status`, with the current error's message.
 * Returns NULL. */
COLD PyObject *raise_status(Status status);

/* For converters: raises ConversionError, and evaluates to FAIL_FUNCTION. */
#define REFUSE(...) (error_set(__VA_ARGS__), raise_status(FAIL_FUNCTION), FAIL_FUNCTION)

/* For converters, after a call that returned NULL or -1. */
static inline Status status_of(bool succeeded) { return succeeded ? OK : FAIL_FUNCTION; }

/* Whether on_error, or a Variant trying its next member, may discard the pending exception. */
bool exception_is_ordinary(void);

/* The same, and if so this discards it. */
bool exception_discard(void);

/* Turns the pending exception into the current error, and keeps its traceback for
 * exception_traceback. If `subject` is not NULL, the message starts with it and the error's path,
 * as in "result[2].count: ". */
COLD MUST_USE Status exception_to_status(const char *subject);

/* The traceback of the last exception that exception_to_status took. May be empty. */
const char *exception_traceback(void);
void exception_forget_traceback(void);

/* Appends whole lines to that traceback. */
void exception_add_note(Slice lines);

/* Moves the error's path into the pending exception's message, for Python callers. Returns NULL. */
COLD PyObject *exception_add_path(void);

/* A value's repr, shortened, for a message. It lasts until the next call. */
const char *value_summary(PyObject *value);

/* From now on value_summary gives only the value's class. */
void hide_values(void);
