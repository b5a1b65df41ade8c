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

/* `script` is the code where <python> names none, or NULL to find it from the command. */
MUST_USE Status function_spec(const Document *document, const Node *function, const char *script,
                              FunctionSpec *spec);

/* Fills in spec->python and spec->script_line. `python` may be NULL. */
MUST_USE Status python_element_read(const Document *document, const Node *python,
                                    FunctionSpec *spec);
