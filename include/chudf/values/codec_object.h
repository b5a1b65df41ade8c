/* _chudf.Codec, through which the Python side uses the worker's converters. */
#pragma once

#include "chudf/runtime/python.h"

bool codec_object_add(PyObject *module);
