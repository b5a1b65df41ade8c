/* What a function is. Nothing here changes once the function has loaded. */
#pragma once

#include "chudf/runtime/python.h"

#include "chudf/types/construct.h"

/* A mode's constant, and the name that the option and its executor go by. */
#define EACH_MODE(X) X(MODE_ROW, row) X(MODE_BATCH, batch) X(MODE_TABLE, table)

#define MODE_CONSTANT(constant, name) constant,
typedef enum Mode { EACH_MODE(MODE_CONSTANT) } Mode;

typedef struct Definition {
    PyObject *function; /* A chudf._function.definition.Function. */
    PyObject *callable;
    PyObject *rate_limiter; /* Or NULL; see chudf._function.rate. */
    PyObject *kernel;       /* A _chudf.Kernel, or NULL. */
    const char *name;
    const char *target; /* The file that `chudf call` would need. */
    FieldList arguments;
    FieldList results; /* The columns on the wire. */
    Mode mode;
    size_t batch_size; /* 0 for a whole block. */
    size_t concurrency;
    size_t cache_entries;
    int64_t timeout_ms;       /* 0 for none. */
    int64_t write_timeout_ms; /* How long a table function waits for its rows to be read. */
    int64_t idle_ms;          /* 0 for never. */
    uint64_t memory_limit;    /* In bytes; 0 for none. */
    bool is_async;
    bool is_deterministic;
    bool has_descriptor;
    bool is_dry_run; /* For `chudf check`: all is made ready, and nothing is called. */
    bool shows_values;
    bool skips_null;
    bool answers_errors;
    bool captures_errors; /* The result column is Tuple(value, error String). */
    bool announces_notes;
} Definition;

static inline bool definition_is_concurrent(const Definition *definition) {
    return definition->mode != MODE_TABLE && (definition->is_async || definition->concurrency > 1);
}
