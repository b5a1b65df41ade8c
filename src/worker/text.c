/* The text formats, which chudf._text turns into RowBinary columns and back. */
#include "chudf/worker/worker.h"

#include "chudf/process/pipes.h"
#include "chudf/runtime/calls.h"

#include <stddef.h>

static Status feed(Worker *worker, PyObject **columns) {
    Input *input = &worker->input;
    Reader *reader = &input->reader;
    /* A bad line waits here until the rows before it have been answered. */
    OWNED checked = PyObject_CallMethod(worker->text_reader, "check", NULL);
    OWNED inside = checked ? PyObject_GetAttrString(worker->text_reader, "inside_row") : NULL;
    if (!inside)
        return exception_to_status(NULL);
    input->is_midway = PyObject_IsTrue(inside) == 1;
    bool more;
    reader_mark(reader);
    TRY(reader_has_more(reader, &more));
    Py_ssize_t size = (Py_ssize_t)reader_available(reader);
    OWNED block = PyObject_CallMethod(worker->text_reader, "feed", "y#",
                                      cursor_take(&reader->at, (size_t)size), size);
    if (!block)
        return exception_to_status(NULL);
    Py_XSETREF(*columns, Py_NewRef(PyTuple_GET_ITEM(block, 0)));
    input->rows_left = PyLong_AsUnsignedLongLong(PyTuple_GET_ITEM(block, 1));
    return OK;
}

static Status read_text_block(Input *input) {
    static PyObject *columns; /* Owns the bytes of the current block. */
    Worker *worker = (Worker *)((char *)input - offsetof(Worker, input));
    while (input->rows_left == 0 && !input->reader.ended)
        TRY(feed(worker, &columns));
    if (input->rows_left == 0) {
        OWNED checked = PyObject_CallMethod(worker->text_reader, "check", NULL);
        return checked ? OK : exception_to_status(NULL);
    }
    for (size_t i = 0; i < input->count; i++) {
        const char *bytes = PyBytes_AsString(PyList_GetItem(columns, (Py_ssize_t)i));
        if (!bytes)
            return exception_to_status(NULL);
        input->columns[i].at = (Cursor)bytes;
    }
    return OK;
}

Status worker_open_text(Worker *worker) {
    if (!format_is_text(worker->input_format) && !format_is_text(worker->output_format))
        return OK;
    OWNED io =
        worker->is_call ? Py_NewRef(worker->literal_io) : PyImport_ImportModule("chudf._text");
    if (!io)
        return exception_to_status(NULL);
    if (format_is_text(worker->input_format)) {
        worker->input.read_text_block = worker->input.count > 0 ? read_text_block : NULL;
        worker->text_reader =
            PyObject_CallMethod(io, "Reader", "sNii", format_name(worker->input_format),
                                PyObject_GetAttrString(worker->function, "arguments"),
                                worker->input.chunk_header, pipes_input_is_file());
        if (!worker->text_reader)
            return exception_to_status(NULL);
    }
    if (format_is_text(worker->output_format)) {
        worker->text_writer =
            PyObject_CallMethod(io, "Writer", "sN", format_name(worker->output_format),
                                PyObject_GetAttrString(worker->function, "results"));
        if (!worker->text_writer)
            return exception_to_status(NULL);
    }
    return OK;
}

static Status write_bytes(PyObject *bytes) {
    if (!bytes || !PyBytes_Check(bytes))
        return exception_to_status(NULL);
    return pipes_write(
        (Slice){(const uint8_t *)PyBytes_AS_STRING(bytes), (size_t)PyBytes_GET_SIZE(bytes)});
}

Status worker_write_text(Worker *worker) {
    Output *output = &worker->output;
    output_roll_back(output);
    OWNED columns = PyTuple_New((Py_ssize_t)output->count);
    for (size_t i = 0; columns && i < output->count; i++) {
        PyObject *values = PyBytes_FromStringAndSize((const char *)output->values[i].data,
                                                     (Py_ssize_t)output->values[i].size);
        if (!values)
            return exception_to_status(NULL);
        PyTuple_SET_ITEM(columns, (Py_ssize_t)i, values);
    }
    Py_ssize_t rows = (Py_ssize_t)output->rows;
    output_clear(output);
    OWNED text = columns ? PyObject_CallMethod(worker->text_writer, "format", "Nn",
                                               PySequence_List(columns), rows)
                         : NULL;
    if (!text)
        return exception_to_status(NULL);
    worker->rows_written += PyLong_AsSize_t(PyTuple_GET_ITEM(text, 1));
    TRY(write_bytes(PyTuple_GET_ITEM(text, 0)));
    const char *problem = PyUnicode_AsUTF8(PyTuple_GET_ITEM(text, 2));
    if (!problem || !problem[0])
        return problem ? OK : exception_to_status(NULL);
    worker->failed_row = worker->mode == MODE_TABLE ? 0 : worker->rows_written + 1;
    worker->failed_last_row = 0;
    return FAIL(FAIL_FUNCTION, "result: %s", problem);
}

Status worker_break_text(Worker *worker, const char *message) {
    OWNED text = PyObject_CallMethod(worker->text_writer, "failure", "N", optional_text(message));
    return write_bytes(text);
}
