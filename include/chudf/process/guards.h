/* For a function that crashes, hangs, calls exit or _exit, runs out of memory or forks. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* faulthandler's own crash report ends with a list of modules that can push the traceback out of
 * what ClickHouse shows. On a signal of our choice, it prints the traceback alone. */
#define TRACEBACK_SIGNAL (SIGRTMAX - 3)

/* `on_fatal_error` reports the message without Python, and ends the process. It runs on the
 * monitor's thread while the main one is parked. */
void guards_install(void (*on_fatal_error)(const char *message));
void guards_disarm(void);

/* Whether something handles TRACEBACK_SIGNAL. */
void guards_set_tracebacks(bool are_handled);

/* Ends the process as after a crash. The message must outlive the call. */
_Noreturn void guards_abandon(const char *message);

/* Abandons a call that takes longer than `timeout_ms`, or none if that is 0. An exception would not
 * do, since a retry loop swallows it and a C library never looks for it. */
void guards_set_timeout(int64_t timeout_ms, const char *message);

/* Abandons the call during which more than `bytes` are resident, or none if that is 0. */
void guards_limit_memory(uint64_t bytes, const char *message);

/* The monitor may miss a short peak, so results must pass this before they are sent. */
void guards_check_memory(void);

/* Ends a forked child that has returned into the worker's loop. */
void guards_check_fork(void);
