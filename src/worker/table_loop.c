/* Table mode: a generator for each input row, one for the whole input, or one without input. */
#include "chudf/worker/arguments.h"

#include "chudf/runtime/calls.h"
#include "chudf/values/type_handle.h"

typedef struct TableRun {
    Worker *worker;
    bool spreads_result;
    bool takes_bare_values; /* The only column is a scalar, so no tuple need wrap it. */
    Codec *stream_row;
    Buffer gathered;
    bool is_reading;
    bool input_ended;
    /* What stopped the input. It stands even if the function swallows the exception. */
    Status input_status;
    Error input_error;
} TableRun;

static TableRun run;

static bool is_bare(PyObject *row) {
    return !PyTuple_Check(row) && !PyList_Check(row) && !PyDict_Check(row) &&
           !(Py_TYPE(row)->tp_flags & Py_TPFLAGS_HEAPTYPE &&
             has_attribute(row, "__dataclass_fields__"));
}

static Status encode_row(Worker *worker, PyObject *row) {
    Output *output = &worker->output;
    if (!run.spreads_result)
        return codec_encode(worker->result, row, output->values);
    if (codec_is_adapted(worker->result))
        return adapted_encode_into(worker->result, row, output->values, output->stride);
    if (run.takes_bare_values && is_bare(row))
        return codec_encode(worker->result->children[0], row, output->values);
    return tuple_encode_into(worker->result, row, output->values, output->stride);
}

static Status fail_at(Worker *worker, size_t place) {
    guards_check_fork();
    if (run.input_status != OK) {
        PyErr_Clear();
        error_restore(&run.input_error);
        return run.input_status;
    }
    Status status = arguments_blame(worker, place);
    if (status == FAIL_FUNCTION && !run.stream_row)
        worker_note_call(worker, worker->input.values, 0);
    return status;
}

static Status write_rows(Worker *worker, PyObject *rows) {
    for (;;) {
        OWNED row = Py_TYPE(rows)->tp_iternext(rows);
        if (UNLIKELY(run.input_status != OK))
            return fail_at(worker, IN_FUNCTION);
        if (!row) {
            if (PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_StopIteration))
                PyErr_Clear();
            return PyErr_Occurred() ? fail_at(worker, IN_FUNCTION) : OK;
        }
        worker->output_is_busy = true;
        Status status = encode_row(worker, row);
        worker->output_is_busy = false;
        if (UNLIKELY(status != OK))
            return fail_at(worker, IN_RESULT);
        output_commit(&worker->output, 1);
        TRY(worker_keep_moving(worker));
    }
}

/* Runs a generator's finally blocks now, even if something else still refers to it. */
static COLD void close_generator(PyObject *rows) {
    Error error = *last_error();
    if (PyGen_Check(rows))
        Py_XDECREF(PyObject_CallMethod(rows, "close", NULL));
    PyErr_Clear();
    error_set("%s", error.message);
}

static ALWAYS_INLINE Status call_and_write(Worker *worker, size_t count) {
    OWNED result = call_directly(worker->callable, worker->call, count);
    arguments_release(worker->call, count);
    if (UNLIKELY(!result))
        return fail_at(worker, IN_FUNCTION);
    bool is_rows =
        PyGen_CheckExact(result) || !(PyUnicode_Check(result) || PyBytes_Check(result) ||
                                      PyDict_Check(result) || is_python_class(result, "DataFrame"));
    OWNED rows = is_rows ? PyObject_GetIter(result) : NULL;
    if (UNLIKELY(!rows))
        return FAIL(FAIL_FUNCTION, "a table function yields its rows, but this one returned %s",
                    value_summary(result));
    Status status = write_rows(worker, rows);
    if (UNLIKELY(status != OK))
        close_generator(rows);
    return status;
}

static ALWAYS_INLINE Status next_row(Worker *worker, bool *more) {
    *more = true;
    while (UNLIKELY(worker->input.rows_left == 0)) {
        TRY(worker_next_block(worker, more));
        if (!*more)
            return OK;
    }
    TRY(worker_keep_moving(worker));
    TRY(input_take_row(&worker->input));
    return worker->has_casts ? arguments_cast(worker) : OK;
}

static Status run_per_row(Worker *worker) {
    for (;;) {
        bool more;
        size_t place;
        TRY(next_row(worker, &more));
        if (!more)
            return OK;
        if (UNLIKELY(!arguments_decode(worker, worker->input.values, worker->input.count, &place)))
            return fail_at(worker, place);
        TRY(call_and_write(worker, worker->input.count));
    }
}

static PyObject *decode_stream_row(Worker *worker) {
    const Input *input = &worker->input;
    Cursor at = input->values[0].data;
    if (input->count > 1) {
        /* A Tuple is its elements end to end. */
        run.gathered.size = 0;
        for (size_t i = 0; i < input->count; i++)
            buffer_put_slice(&run.gathered, input->values[i]);
        at = buffer_slice(&run.gathered).data;
    }
    return codec_decode(run.stream_row, &at);
}

static PyObject *stream_next(PyObject *Py_UNUSED(self)) {
    if (run.is_reading)
        return PyErr_Format(PyExc_RuntimeError, "two threads are reading the rows at once");
    if (run.input_status == OK && !run.input_ended) {
        bool more;
        run.is_reading = true;
        Status status = next_row(run.worker, &more);
        PyObject *row = status == OK && more ? decode_stream_row(run.worker) : NULL;
        run.is_reading = false;
        if (LIKELY(row))
            return row;
        run.input_ended = true;
        run.input_status = status == OK && more ? exception_to_status("input") : status;
        run.input_error = *last_error();
    }
    /* Not an Exception, so that `except Exception` lets it pass. */
    if (run.input_status != OK)
        PyErr_SetNone(PyExc_GeneratorExit);
    return NULL;
}

static PyTypeObject stream_class = {
    TYPE_OBJECT_HEAD,
    .tp_name = "chudf.Rows",
    .tp_basicsize = sizeof(PyObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_iter = PyObject_SelfIter,
    .tp_iternext = stream_next,
};

static Status run_once(Worker *worker, PyObject *stream) {
    if (stream == Py_None)
        return call_and_write(worker, 0);
    run.stream_row = worker_codec_of(stream, TRAIT_NONE);
    worker->call[0] = run.stream_row && PyType_Ready(&stream_class) == 0
                          ? PyObject_New(PyObject, &stream_class)
                          : NULL;
    Status status = worker->call[0] ? call_and_write(worker, 1) : exception_to_status(NULL);
    run.input_ended = true;
    return status;
}

Status run_table(Worker *worker) {
    OWNED spreads = PyObject_GetAttrString(worker->function, "spreads_result");
    OWNED stream = spreads ? PyObject_GetAttrString(worker->function, "stream") : NULL;
    if (!stream)
        return exception_to_status(NULL);
    const Type *first = type_without_null(worker->result_fields.items[0].type);
    run = (TableRun){.worker = worker,
                     .spreads_result = spreads == Py_True,
                     .takes_bare_values =
                         worker->result_fields.count == 1 && column_type_is_flat(first)};
    return stream == Py_None && worker->input.count > 0 ? run_per_row(worker)
                                                        : run_once(worker, stream);
}
