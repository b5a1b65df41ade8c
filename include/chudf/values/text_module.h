/* The functions of _chudf behind literals and the text formats. */
#pragma once

#include "chudf/runtime/python.h"

bool text_module_add(PyObject *module);
