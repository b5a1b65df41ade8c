/* Types as the Python side sees them: _chudf.Type. */
#pragma once

#include "chudf/runtime/python.h"

#include "chudf/types/construct.h"

bool type_object_add(PyObject *module);

PyObject *type_to_object(const Type *type);

/* NULL, with TypeError set, for any other object. */
const Type *type_from_object(PyObject *object);

/* A list of (name or None, Type). */
PyObject *fields_to_object(const FieldList *fields);
