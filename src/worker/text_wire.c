#include "chudf/worker/text_wire.h"

#include "chudf/format/breaks.h"
#include "chudf/format/input.h"
#include "chudf/format/output.h"
#include "chudf/process/pipes.h"
#include "chudf/runtime/calls.h"
#include "chudf/runtime/exceptions.h"

static PyObject *reader;
static PyObject *writer;
static PyObject *columns; /* Owns the bytes of the current block. */

Status text_wire_open(PyObject *io, PyObject *function, const Input *input, const Output *output) {
    if (input->wire != &TEXT_WIRE && output->wire != &TEXT_WIRE)
        return OK;
    OWNED maker = io ? Py_NewRef(io) : PyImport_ImportModule("chudf._text");
    if (maker && input->wire == &TEXT_WIRE)
        reader = PyObject_CallMethod(maker, "Reader", "sNii", format_name(input->format),
                                     PyObject_GetAttrString(function, "arguments"),
                                     input->chunk_header, pipes_input_is_file());
    if (!PyErr_Occurred() && output->wire == &TEXT_WIRE)
        writer = PyObject_CallMethod(maker, "Writer", "sN", format_name(output->format),
                                     PyObject_GetAttrString(function, "results"));
    return PyErr_Occurred() ? exception_to_status(NULL) : OK;
}

void text_wire_close(void) {
    Py_CLEAR(reader);
    Py_CLEAR(writer);
    Py_CLEAR(columns);
}

/* A bad line waits in the reader until the rows before it have been answered. */
static Status check_lines(void) {
    OWNED checked = PyObject_CallMethod(reader, "check", NULL);
    return checked ? OK : exception_to_status(NULL);
}

static Status feed(Input *input) {
    Reader *bytes = &input->reader;
    bool more;
    TRY(check_lines());
    input->is_midway = input->holds_part_of_row;
    reader_mark(bytes);
    TRY(reader_has_more(bytes, &more));
    Py_ssize_t size = (Py_ssize_t)reader_available(bytes);
    OWNED block =
        PyObject_CallMethod(reader, "feed", "y#", cursor_take(&bytes->at, (size_t)size), size);
    OWNED inside = block ? attribute_of(reader, "inside_row") : NULL;
    if (!inside)
        return exception_to_status(NULL);
    input->holds_part_of_row = inside == Py_True;
    Py_XSETREF(columns, Py_NewRef(PyTuple_GET_ITEM(block, 0)));
    input->rows_left = PyLong_AsUnsignedLongLong(PyTuple_GET_ITEM(block, 1));
    return OK;
}

static Status next_block(Input *input, bool *more) {
    while (input->rows_left == 0 && !input->reader.ended)
        TRY(feed(input));
    *more = input->rows_left > 0;
    if (!*more)
        return check_lines();
    for (size_t i = 0; i < input->count; i++) {
        const char *bytes = PyBytes_AsString(PyList_GetItem(columns, (Py_ssize_t)i));
        if (!bytes)
            return exception_to_status(NULL);
        input->columns[i].at = (Cursor)bytes;
    }
    return OK;
}

static PyObject *values_of(const Output *output) {
    OWNED list = PyList_New((Py_ssize_t)output->count);
    for (size_t i = 0; list && i < output->count; i++) {
        PyObject *values = PyBytes_FromStringAndSize((const char *)output->values[i].data,
                                                     (Py_ssize_t)output->values[i].size);
        if (!values)
            return NULL;
        PyList_SET_ITEM(list, (Py_ssize_t)i, values);
    }
    return disown(&list);
}

static Status write_lines(Output *output, Slice *bytes) {
    uint64_t rows_before = output->earlier_rows;
    Py_ssize_t rows = (Py_ssize_t)output->rows;
    OWNED values = values_of(output);
    /* The writer lets other threads run, and one of them may add rows meanwhile. */
    output_forget_rows(output);
    OWNED answer = values ? PyObject_CallMethod(writer, "format", "On", values, rows) : NULL;
    const char *text, *problem;
    Py_ssize_t size, written;
    if (!answer || !PyArg_ParseTuple(answer, "y#ns", &text, &size, &written, &problem))
        return exception_to_status(NULL);
    buffer_append(&output->encoded, text, (size_t)size);
    *bytes = buffer_slice(&output->encoded);
    if (!problem[0])
        return OK;
    error_set("result: %s", problem);
    error_set_rows(rows_before + (uint64_t)written + 1, 0);
    return FAIL_FUNCTION;
}

static void put_break(const Output *Py_UNUSED(output), const char *message, Buffer *out) {
    break_with_lines(out, message);
}

const Wire TEXT_WIRE = {
    .is_columnar = true,
    .needs_python = true,
    .next_block = next_block,
    .write = write_lines,
    .put_break = put_break,
};
