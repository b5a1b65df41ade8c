/* A Type as a Python object, so that converters can hand types to Python and take them back.
 * The handle is opaque here. module/type_class.c gives it the attributes of _chudf.Type. */
#pragma once

#include "chudf/runtime/python.h"

#include "chudf/types/construct.h"

typedef struct TypeHandle {
    PyObject ob_base;
    const Type *type;
} TypeHandle;

extern PyTypeObject type_handle_class;

/* Types are interned, and so are their handles. */
PyObject *type_to_object(const Type *type);

/* NULL, with TypeError set, for any other object. */
const Type *type_from_object(PyObject *object);
