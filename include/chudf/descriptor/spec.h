/* One function of a descriptor, checked. Failures are FAIL_USAGE and start with "FILE:LINE: ".
 * They leave the spec empty but for its format, if that was read: the failure is reported in it. */
#pragma once

#include "chudf/types/construct.h"
#include "chudf/types/format.h"

/* The children of <python> that find the code and its Python. */
typedef enum CodePart {
    CODE_FILE,
    CODE_MODULE,
    CODE_SCRIPT,
    CODE_ENTRY,
    CODE_VENV,
    CODE_VERSION,
    CODE_PART_COUNT,
} CodePart;

const char *code_part_name(CodePart part);

/* Any other child, which chudf/_function/options.py checks. */
typedef struct OptionText {
    int line;
    char *name;
    char *text;
} OptionText;

typedef struct FunctionSpec {
    char *path; /* The descriptor. */
    int line;   /* Of the function's element. */
    char *name;
    char *command;
    bool execute_direct;
    bool is_pool;
    bool is_table; /* Whether <python> says so. */
    bool chunk_header;
    bool deterministic;
    bool logs_stderr; /* Whether output there is sure to be read, and to fail no query. */
    Format format;
    uint64_t read_timeout_ms;
    uint64_t write_timeout_ms;
    FieldList arguments;     /* All named: c1, c2 and so on by default, as in ClickHouse. */
    FieldList results;       /* One: return_name (default "result") and return_type. */
    FieldList parameters;    /* The {name:Type} of the command, in order, each once. */
    FieldList command_words; /* Names only, as in command.h. */
    FieldList words;         /* Those of them that are for the script's sys.argv. */

    /* NULL where the descriptor is silent. Paths are absolute, and `script` is as written. Exactly
     * one of file, module and script is set, `file` from the command if need be. */
    char *code[CODE_PART_COUNT];
    int script_line; /* Where the text of <script> starts. */
    OptionText *options;
    size_t option_count;

    /* The next function with the same command. A worker serves them all, so the first spec of the
     * list has the strictest of their settings. chudf/_function/sharing.py checks the rest. */
    struct FunctionSpec *sharer;
    struct FunctionSpec *last_sharer; /* Only the first spec has it. */
} FunctionSpec;

/* Reads the function called `name` from an XML or YAML file, or its only function if `name` is
 * NULL. What is wrong with the file's other functions does not matter. */
MUST_USE Status spec_load(const char *path, const char *name, FunctionSpec *spec);

/* The same without <python> and the code: all that ClickHouse itself knows of the function. */
MUST_USE Status spec_load_outline(const char *path, const char *name, FunctionSpec *spec);

/* For `chudf SCRIPT WORD...`: finds the function whose command these are, and its sharers.
 * On success, `literals` has an owned string for each of spec->parameters. With no such function
 * it succeeds and leaves spec->path NULL. */
MUST_USE Status spec_find_for_script(const char *script, char *const *words, size_t word_count,
                                     FunctionSpec *spec, char ***literals);

/* Takes over what `other` owns. */
void spec_add_sharer(FunctionSpec *spec, const FunctionSpec *other);

void spec_free(FunctionSpec *spec);

/* Visits each function whose command names the script, in the places where it would look. */
typedef void CallerVisitor(void *context, const char *descriptor, int line);
void spec_visit_callers(const char *script, CallerVisitor *visit, void *context);
