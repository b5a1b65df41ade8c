/* In YQL a stream can pause, to say that it has no row yet. It does so by yielding TYieldIteration,
 * or by raising it, after which YQL makes the iterator again. Here the input waits for its rows and
 * never pauses, so a pause of the function's own stream is only stepped over. */
#include "chudf/values/yql/stream.h"

#include "chudf/runtime/exceptions.h"
#include "chudf/values/classes.h"

typedef struct Stream {
    PyObject ob_base;
    PyObject *iterator;
    /* Calling source(*arguments) gives the rows again. Without arguments, `source` is an iterable.
     * Both are NULL for an iterator that cannot be made again. */
    PyObject *source;
    PyObject *arguments;
    bool is_input; /* It never pauses. */
} Stream;

static PyObject *pause_class;
static PyTypeObject stream_class;

static inline bool is_pause(PyObject *item) {
    unsigned long exception_or_class = Py_TPFLAGS_BASE_EXC_SUBCLASS | Py_TPFLAGS_TYPE_SUBCLASS;
    return UNLIKELY(Py_TYPE(item)->tp_flags & exception_or_class) &&
           PyErr_GivenExceptionMatches(item, pause_class);
}

/* `source` and `arguments` may be NULL. Takes over `iterator`, which is NULL after a failure. */
static PyObject *stream_new(PyObject *iterator, PyObject *source, PyObject *arguments) {
    OWNED held = iterator;
    Stream *stream = held ? PyObject_New(Stream, &stream_class) : NULL;
    if (stream) {
        stream->iterator = disown(&held);
        stream->source = source ? Py_NewRef(source) : NULL;
        stream->arguments = arguments ? Py_NewRef(arguments) : NULL;
        stream->is_input = false;
    }
    return (PyObject *)stream;
}

static PyObject *call_for_iterator(PyObject *function, PyObject *arguments) {
    OWNED rows = PyObject_Call(function, arguments, NULL);
    if (!rows || PyIter_Check(rows))
        return disown(&rows);
    error_set("a function that stands for a Stream returns a generator, not %s",
              value_summary(rows));
    return raise_status(FAIL_FUNCTION);
}

/* A Stream is an iterator, which needs only __next__; a function that makes one; or an iterable.
 * Any other value is returned as it is, for the converters to read or refuse. */
static PyObject *stream_of(PyObject *value, PyObject *function, PyObject *arguments) {
    if (LIKELY(PyIter_Check(value)))
        return stream_new(Py_NewRef(value), function, arguments);
    if (PyCallable_Check(value)) {
        OWNED none = PyTuple_New(0);
        return none ? stream_new(call_for_iterator(value, none), value, none) : NULL;
    }
    bool is_iterable = Py_TYPE(value)->tp_iter && class_kind(value) == CLASS_ORDINARY &&
                       !PyUnicode_Check(value) && !PyBytes_Check(value) && !PyDict_Check(value);
    return is_iterable ? stream_new(PyObject_GetIter(value), value, NULL) : Py_NewRef(value);
}

static COLD bool resume(Stream *stream) {
    PyErr_Clear();
    if (!stream->source)
        return true;
    PyObject *iterator = stream->arguments ? call_for_iterator(stream->source, stream->arguments)
                                           : PyObject_GetIter(stream->source);
    if (iterator)
        Py_SETREF(stream->iterator, iterator);
    return iterator != NULL;
}

static PyObject *next_item(PyObject *self) {
    Stream *stream = (Stream *)self;
    if (stream->is_input)
        return Py_TYPE(stream->iterator)->tp_iternext(stream->iterator);
    for (;;) {
        /* Another thread that reads this stream may replace the iterator meanwhile. */
        OWNED iterator = Py_NewRef(stream->iterator);
        OWNED item = Py_TYPE(iterator)->tp_iternext(iterator);
        if (LIKELY(item && !is_pause(item)))
            return disown(&item);
        if (!item && !(PyErr_ExceptionMatches(pause_class) && resume(stream)))
            return NULL;
    }
}

static PyObject *create(PyTypeObject *Py_UNUSED(class), PyObject *arguments,
                        PyObject *Py_UNUSED(keywords)) {
    PyObject *value;
    return PyArg_UnpackTuple(arguments, "TStream", 1, 1, &value) ? stream_of(value, NULL, NULL)
                                                                 : NULL;
}

static void destroy(PyObject *self) {
    Stream *stream = (Stream *)self;
    Py_DECREF(stream->iterator);
    Py_XDECREF(stream->source);
    Py_XDECREF(stream->arguments);
    PyObject_Free(self);
}

static PyObject *represent(PyObject *Py_UNUSED(self)) {
    return PyUnicode_FromString("<yql.TStream>");
}

static PyTypeObject stream_class = {
    TYPE_OBJECT_HEAD,
    .tp_name = "yql.TStream",
    .tp_basicsize = sizeof(Stream),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = create,
    .tp_dealloc = destroy,
    .tp_repr = represent,
    .tp_iter = PyObject_SelfIter,
    .tp_iternext = next_item,
};

static PyObject *call_with_values(PyObject *function, PyObject *arguments) {
    OWNED result = PyObject_Call(function, arguments, NULL);
    return result ? stream_of(result, function, arguments) : NULL;
}

static PyObject *call_with_stream(PyObject *function, PyObject *rows) {
    OWNED stream = stream_new(Py_NewRef(rows), NULL, NULL);
    if (!stream)
        return NULL;
    ((Stream *)stream)->is_input = true;
    OWNED arguments = PyTuple_Pack(1, stream);
    return arguments ? call_with_values(function, arguments) : NULL;
}

PyObject *stream_function_new(PyObject *function, bool takes_stream) {
    static PyMethodDef with_values = {"call", call_with_values, METH_VARARGS, NULL};
    static PyMethodDef with_stream = {"call", call_with_stream, METH_O, NULL};
    return PyCFunction_New(takes_stream ? &with_stream : &with_values, function);
}

bool stream_classes_add(PyObject *module) {
    pause_class = PyErr_NewException("yql.TYieldIteration", NULL, NULL);
    return pause_class && PyObject_SetAttrString(module, "TYieldIteration", pause_class) == 0 &&
           PyModule_AddType(module, &stream_class) == 0;
}
