/* `chudf stream`: a String column through any program, as lines. It starts no Python. */
#pragma once

#include "chudf/base/error.h"
#include "chudf/types/format.h"

typedef struct StreamOptions {
    Format format;
    const char *script; /* The text of one, or NULL to run a program. */
    char **words;       /* The script's arguments, or the program and its own. Ends with NULL. */
} StreamOptions;

/* Both need the pipes open. The caller prints a failure's message. */
MUST_USE Status stream_run(const StreamOptions *options);

/* Passes the last error on to ClickHouse, where the format can carry it. */
void stream_refuse(Format format);
