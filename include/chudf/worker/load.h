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

/* For `chudf call`: what reads its literals and prints its result. NULL with an exception set. */
PyObject *load_literal_io(const RunRequest *request, int keyboard);
