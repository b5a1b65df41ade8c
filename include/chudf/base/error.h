/* A function that can fail returns a Status and leaves the details in the thread's Error. */
#pragma once

#include "chudf/base/compiler.h"

/* The first four are the process's exit statuses. */
typedef enum Status {
    OK = 0,
    FAIL_FUNCTION = 1,
    FAIL_USAGE = 2,
    FAIL_INPUT = 3,
    OUTPUT_CLOSED = 4, /* Nobody reads the results any more, which is no failure. */
    INPUT_PAUSED = 5,  /* A read would block while rows wait for their answers. Try it again. */
} Status;

typedef struct Error {
    char message[1536];
    char path[256]; /* Where in a nested value, such as "[2].count". */
} Error;

#define TRY(call)                                                                                  \
    do {                                                                                           \
        Status try_status = (call);                                                                \
        if (UNLIKELY(try_status != OK))                                                            \
            return try_status;                                                                     \
    } while (0)

/* Sets the message and evaluates to `status`. A macro, so that analysers see it is never OK. */
#define FAIL(status, ...) (error_set(__VA_ARGS__), (Status)(status))

const Error *last_error(void);
void error_clear(void);

/* The arguments of these may point into the current message. */
COLD PRINTF_LIKE(1, 2) void error_set(const char *format, ...);
COLD PRINTF_LIKE(1, 2) void error_prepend(const char *format, ...);
COLD PRINTF_LIKE(1, 2) void error_append(const char *format, ...);

/* Containers call this while a failure unwinds, so that success never pays for a path. */
COLD PRINTF_LIKE(1, 2) void error_path_prepend(const char *format, ...);
