/* The Python script that a descriptor's command starts, and the words that are meant for it. */
#pragma once

#include "chudf/descriptor/function.h"

/* Whether the name ends in .py, or the file's #! line names chudf or Python. */
bool is_python_script(const char *path);

/* Finds the script among the words of the command on `line`, beside the descriptor or in the
 * default folder. The caller frees `*path`. */
MUST_USE Status script_find(const Document *document, int line, const Command *command, bool direct,
                            char **path, size_t *index);

/* Sets `spec->words` to the words after the one at `index`, without those that are for chudf. */
void script_keep_words(const Command *command, size_t index, FunctionSpec *spec);
