/* The built-in module _chudf, which src/python/_chudf.pyi describes. */
#pragma once

#include "chudf/runtime/python.h"

#include "chudf/descriptor/spec.h"

PyObject *module_create(void);

/* A _chudf.Spec. */
PyObject *spec_to_object(const FunctionSpec *spec);

/* A list of (name or None, Type). */
PyObject *fields_to_object(const FieldList *fields);

/* A ZoneDatabase, so that text and datetime objects agree on every zone. */
Status python_zone_offset(const char *zone, int64_t instant, int32_t *offset);

/* Each file of module/ adds a class, or has a table of functions. */
bool type_class_add(PyObject *module);
bool codec_class_add(PyObject *module);
extern PyMethodDef SYNTAX_FUNCTIONS[];
extern PyMethodDef SPEC_FUNCTIONS[];
extern PyMethodDef CODE_FUNCTIONS[];
extern PyMethodDef ARROW_FUNCTIONS[];
extern PyMethodDef SIGNATURE_FUNCTIONS[];
extern PyMethodDef TEXT_FUNCTIONS[];
