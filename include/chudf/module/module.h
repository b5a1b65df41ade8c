/* The built-in module _chudf, which src/python/_chudf.pyi describes. */
#pragma once

#include "chudf/runtime/python.h"

#include "chudf/descriptor/spec.h"

PyObject *module_create(void);

/* A _chudf.Spec. */
PyObject *spec_to_object(const FunctionSpec *spec);

/* Each file of module/ has one of these tables. */
extern PyMethodDef SYNTAX_FUNCTIONS[];
extern PyMethodDef SPEC_FUNCTIONS[];
extern PyMethodDef SIGNATURE_FUNCTIONS[];
