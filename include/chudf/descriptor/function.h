/* The steps from a Document to a FunctionSpec. */
#pragma once

#include "chudf/descriptor/command.h"
#include "chudf/descriptor/document.h"
#include "chudf/descriptor/spec.h"

/* The function after `previous`, or the first if that is NULL. NULL after the last. */
const Node *function_next(const Document *document, const Node *previous);

/* Fails unless the document has a function, and none in the wrong place. */
MUST_USE Status functions_present(const Document *document);

/* The caller frees `command`, even after a failure. */
MUST_USE Status function_command(const Document *document, const Node *function, bool *direct,
                                 Command *command);

/* The code where <python> names none, and the place of its word in the command. */
typedef struct Script {
    const char *path; /* NULL if the code does not matter. */
    size_t index;
} Script;

/* With no `script`, finds it from the command. */
MUST_USE Status function_spec(const Document *document, const Node *function, const Script *script,
                              FunctionSpec *spec);

/* Empties a spec after a failure, but for what tells how to report it: `format` and `is_table`. */
void spec_keep_for_report(FunctionSpec *spec);

/* Never fails, so that a table function can break its stream whatever else is wrong. */
bool python_element_says_table(const Document *document, const Node *function);

/* Fills in spec->python and spec->script_line. `python` may be NULL. */
MUST_USE Status python_element_read(const Document *document, const Node *python,
                                    FunctionSpec *spec);
