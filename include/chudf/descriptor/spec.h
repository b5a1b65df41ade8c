/* One function of a descriptor, checked. Failures are FAIL_USAGE and start with "FILE:LINE: ".
 * They leave the spec empty but for its format, if that was read: the failure is reported in it. */
#pragma once

#include "chudf/types/construct.h"
#include "chudf/types/format.h"

/* The children of <python>. */
typedef enum PythonOption {
    OPTION_FILE,
    OPTION_MODULE,
    OPTION_SCRIPT,
    OPTION_ENTRY,
    OPTION_VENV,
    OPTION_VERSION,
    OPTION_MODE,
    OPTION_BATCH_SIZE,
    OPTION_ON_NULL,
    OPTION_ON_ERROR,
    OPTION_CACHE,
    OPTION_CONCURRENCY,
    OPTION_SHOW_VALUES,
    OPTION_SIGNATURE,
    OPTION_COUNT,
} PythonOption;

const char *python_option_name(PythonOption option);

typedef struct FunctionSpec {
    char *path; /* The descriptor. */
    int line;   /* Of the function's element. */
    char *name;
    char *command;
    bool execute_direct;
    bool is_pool;
    bool chunk_header;
    bool deterministic;
    Format format;
    uint64_t read_timeout_ms;
    uint64_t write_timeout_ms;
    FieldList arguments;  /* All named: c1, c2 and so on by default, as in ClickHouse. */
    FieldList results;    /* One: return_name (default "result") and return_type. */
    FieldList parameters; /* The {name:Type} of the command, in order, each once. */

    /* NULL where the descriptor is silent. Values are checked and canonical: lower-case choices,
     * decimal numbers, "0" or "1", absolute paths. `script` is as written, indentation and all.
     * Exactly one of file, module and script is set, `file` from the command if need be. */
    char *python[OPTION_COUNT];
    int script_line; /* Where the text of <script> starts. */
} FunctionSpec;

/* Reads the function called `name` from an XML or YAML file, or its only function if `name` is
 * NULL. What is wrong with the file's other functions does not matter. */
MUST_USE Status spec_load(const char *path, const char *name, FunctionSpec *spec);

/* For `chudf SCRIPT WORD...`: finds the one function whose command these are.
 * On success, `literals` has an owned string for each of spec->parameters. With no such function
 * it succeeds and leaves spec->path NULL. */
MUST_USE Status spec_find_for_script(const char *script, char *const *words, size_t word_count,
                                     FunctionSpec *spec, char ***literals);

void spec_free(FunctionSpec *spec);
