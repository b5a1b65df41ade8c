/* A descriptor's <command>, as the words that the program gets. */
#pragma once

#include "chudf/types/construct.h"

#define DEFAULT_CONFIG_FOLDER "/etc/clickhouse-server"
#define DEFAULT_SCRIPTS_FOLDER "/var/lib/clickhouse/user_scripts"

typedef struct Command {
    FieldList words;      /* Names only. None is empty, and {name:Type} has become {name}. */
    FieldList parameters; /* In order, each once. */
} Command;

/* Unless `direct`, a shell reads the text, so its quotes count and its redirections are left out.
 * The caller frees `command`, even after a failure, which is FAIL_USAGE. */
MUST_USE Status command_parse(Slice text, bool direct, Command *command);
void command_free(Command *command);

bool command_word_has_parameter(const Command *command, const char *word);

/* Whether `words` are the command's words from `first` on, with any text for each parameter.
 * If so, `*literals` has that text for each of the parameters. */
bool command_matches(const Command *command, size_t first, char *const *words, size_t word_count,
                     char ***literals);
void literals_free(char **literals, size_t count);
