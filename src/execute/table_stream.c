/* chudf.Rows, the iterator through which a table function reads all of its input. */
#include "chudf/execute/tables.h"

typedef struct Rows {
    PyObject ob_base;
    Table *table; /* NULL once no row will come. */
} Rows;

static Status take_row(Execution *execution, bool *more) {
    const Flow *flow = execution->flow;
    *more = true;
    while (UNLIKELY(flow->input.rows_left == 0) && *more) {
        /* In a pool, a chunk is all of one query's input. */
        *more = !(flow->protocol.pool && input_has_ended_chunk(&flow->input));
        TRY(*more ? execution_next_block(execution, more) : OK);
    }
    return *more ? table_take_row(execution) : OK;
}

static PyObject *decode_row(Table *table) {
    const Input *input = &table->executor.execution->flow->input;
    Cursor at = input->values[0].data;
    if (input->count > 1) {
        /* A Tuple is its elements end to end. */
        table->gathered.size = 0;
        for (size_t i = 0; i < input->count; i++)
            buffer_put_slice(&table->gathered, input->values[i]);
        at = buffer_slice(&table->gathered).data;
    }
    return codec_decode(table->stream_row, &at);
}

static PyObject *next_row(PyObject *self) {
    Table *table = ((Rows *)self)->table;
    if (!table)
        return NULL;
    if (table->is_reading)
        return PyErr_Format(PyExc_RuntimeError, "two threads are reading the rows at once");
    if (table->input_status == OK) {
        bool more;
        table->is_reading = true;
        Status status = take_row(table->executor.execution, &more);
        PyObject *row = status == OK && more ? decode_row(table) : NULL;
        table->is_reading = false;
        if (LIKELY(row))
            return row;
        table->input_status = status == OK && more ? exception_to_status("input") : status;
        table->input_error = *last_error();
    }
    /* Not an Exception, so that `except Exception` lets it pass. */
    if (table->input_status != OK)
        PyErr_SetNone(PyExc_GeneratorExit);
    else
        ((Rows *)self)->table = NULL;
    return NULL;
}

static PyTypeObject rows_class = {
    TYPE_OBJECT_HEAD,
    .tp_name = "chudf.Rows",
    .tp_basicsize = sizeof(Rows),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_iter = PyObject_SelfIter,
    .tp_iternext = next_row,
};

Status table_run_stream(Executor *executor) {
    TRY(execution_throttle(executor->execution));
    OWNED rows =
        PyType_Ready(&rows_class) == 0 ? (PyObject *)PyObject_New(Rows, &rows_class) : NULL;
    if (!rows)
        return exception_to_status(NULL);
    ((Rows *)rows)->table = (Table *)executor;
    executor->execution->arguments.objects[0] = Py_NewRef(rows);
    Status status = table_call((Table *)executor, 1);
    ((Rows *)rows)->table = NULL;
    return status;
}

Status table_run_stream_of_chunk(Executor *executor) {
    TRY(table_run_stream(executor));
    if (((Table *)executor)->is_reading)
        return FAIL(FAIL_FUNCTION, "the function ended while a thread was reading its rows");
    for (bool more = true; more;) /* The rows that it left unread. */
        TRY(take_row(executor->execution, &more));
    return OK;
}
