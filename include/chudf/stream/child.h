/* The program behind `chudf stream`, and everything that it starts. */
#pragma once

#include "chudf/base/error.h"

#include <sys/types.h>

/* A descriptor is -1 once it is closed. */
typedef struct Child {
    const char *name;
    pid_t supervisor;
    int input;
    int output;
    int errors;
    int control; /* Readable when the program has ended. Closing it ends every descendant. */
} Child;

#define NO_CHILD ((Child){.input = -1, .output = -1, .errors = -1, .control = -1})

/* Failures are FAIL_USAGE. The caller stops `child`, even after one. */
MUST_USE Status child_start_program(Child *child, char *const *words);
MUST_USE Status child_start_script(Child *child, const char *script, char *const *arguments);

/* Waits for the program's end. Fails with FAIL_FUNCTION unless its exit status is 0. */
MUST_USE Status child_result(Child *child);

/* Returns when no descendant is left. `errors` stays open, for their last words. */
void child_stop(Child *child);

void close_descriptor(int *descriptor);
