/* `chudf run`, the #! form of it, and `chudf call`. */
#pragma once

#include "chudf/format/pool.h"
#include "chudf/types/construct.h"
#include "chudf/types/format.h"

typedef struct RunRequest {
    char **argv; /* The whole command, for running it again under another Python. */
    const char *target;
    const char *name;
    const char *mode; /* What the caller expects, or NULL. */
    const char *arguments;
    const char *returns;
    const char *signature;
    Format input_format;
    Format output_format;
    Pool pool;
    bool chunk_header;
    bool is_script;
    bool is_call;
    bool is_checked; /* The caller checks the exit status, and logs stderr. */
    bool prints_json;
    bool debugs;
    char **words; /* In the #! form, all that follow the script. */
    size_t word_count;
    FieldList parameters; /* Names only: each is NAME=LITERAL. */
    FieldList literals;   /* Names only: parameters by position, or a call's arguments. */
    Status status;        /* Of reading the command line; its message is the current error. */
} RunRequest;

/* Returns the exit status. */
int worker_run(RunRequest *request);
