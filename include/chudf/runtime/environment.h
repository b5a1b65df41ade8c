/* Chooses the Python installation, before the interpreter starts. */
#pragma once

#include "chudf/base/error.h"

/* Stores the path for PyConfig.executable, which the caller frees: the python of `venv`, else of
 * $CHUDF_VENV, else of the venv that holds this binary, else the one that the binary was built for.
 * `venv` and `version` may be NULL. If either asks for another Python version, this replaces the
 * process with chudf-X.Y from the binary's folder, passing `argv`, or fails with FAIL_USAGE. */
MUST_USE Status environment_choose(const char *venv, const char *version, char **argv,
                                   char **executable);
