/* A function that can fail returns a Status and leaves the details in the thread's Error. */
#pragma once

#include "chudf/base/compiler.h"

#include <stdint.h>

/* The first four are the process's exit statuses. */
typedef enum Status {
    OK = 0,
    FAIL_FUNCTION = 1,
    FAIL_USAGE = 2,
    FAIL_INPUT = 3,
    OUTPUT_CLOSED = 4, /* Nobody reads the results any more, which is no failure. */
    INPUT_PAUSED = 5,  /* A read would block while rows wait for their answers. Try it again. */
    INPUT_IDLE = 6,    /* A pool worker has waited as long as its option `idle` says. */
} Status;

/* For the failures that a caller treats apart. Nothing may tell them by their text. */
typedef enum ErrorCode {
    ERROR_OTHER,
    ERROR_INPUT_RAN_OUT,  /* The input ended or stalled where more bytes were owed. */
    ERROR_AMBIGUOUS_TIME, /* The text is of the type, but of two of its values. */
} ErrorCode;

typedef struct Error {
    ErrorCode code;
    uint64_t first_row; /* 0 if the failure lies in the current row, or in none. */
    uint64_t last_row;
    char message[1536];
    char hint[512]; /* What to do about it. */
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

#define FAIL_AS(code, status, ...) (error_set(__VA_ARGS__), error_set_code(code), (Status)(status))

const Error *last_error(void);
void error_clear(void);

/* The message and the hint, as users see them. It lasts until the next call. */
const char *error_text(void);

/* Declares that the current error stands again when the scope ends, whatever fails meanwhile. */
#define KEEP_ERROR                                                                                 \
    __attribute__((cleanup(error_restore), unused)) const Error kept_error = *last_error()
void error_restore(const Error *error);

/* The arguments of these may point into the current message. error_set starts a new error. */
COLD PRINTF_LIKE(1, 2) void error_set(const char *format, ...);
COLD PRINTF_LIKE(1, 2) void error_prepend(const char *format, ...);
COLD PRINTF_LIKE(1, 2) void error_append(const char *format, ...);

/* The first hint stays, as the code nearest to a failure knows best. */
COLD PRINTF_LIKE(1, 2) void error_hint(const char *format, ...);
void error_set_code(ErrorCode code);
void error_set_rows(uint64_t first, uint64_t last);

/* Containers call this while a failure unwinds, so that success never pays for a path. */
COLD PRINTF_LIKE(1, 2) void error_path_prepend(const char *format, ...);
