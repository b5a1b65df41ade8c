/* yql.TStream, which is both what a function gets for a Stream and how its own is read. */
#pragma once

#include "chudf/runtime/python.h"

bool stream_classes_add(PyObject *module);

/* Wraps a function whose signature returns a Stream, so that it returns plain rows. If
 * `takes_stream` is set, its only argument is an iterator that becomes a TStream. */
PyObject *stream_function_new(PyObject *function, bool takes_stream);
