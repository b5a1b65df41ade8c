/* From a command line to a Python function. */
#pragma once

#include "chudf/runtime/python.h"

#include "chudf/descriptor/spec.h"
#include "chudf/worker/run.h"

/* Reads the descriptor that the request names or, for a script, that names the request.
 * `spec->path` stays NULL if there is none. */
MUST_USE Status load_descriptor(RunRequest *request, FunctionSpec *spec);

/* Imports the user's code, and stores a chudf._function.definition.Function. */
MUST_USE Status load_function(const RunRequest *request, const FunctionSpec *spec,
                              PyObject **function);

/* For `chudf call`: gives the function the user's stdin, and the debugger if it is asked for. */
MUST_USE Status load_call_helpers(const RunRequest *request, int keyboard);
