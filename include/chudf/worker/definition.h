/* Reads a loaded function. */
#pragma once

#include "chudf/execute/definition.h"

#include "chudf/types/format.h"

/* Takes over the reference to `function`, a chudf._function.definition.Function. `*format` is the
 * one that it asks for, if any. The caller releases `definition` even after a failure. */
MUST_USE Status definition_read(PyObject *function, Definition *definition, Format *format);

/* Drops its Python objects. Its names and types stay. */
void definition_release(Definition *definition);

/* A mode's name in any letter case. The failure is FAIL_USAGE. */
MUST_USE Status mode_parse(const char *name, Mode *mode);
