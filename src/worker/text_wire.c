#include "chudf/worker/text_wire.h"

#include "chudf/format/breaks.h"
#include "chudf/format/input.h"
#include "chudf/format/output.h"
#include "chudf/module/module.h"
#include "chudf/process/pipes.h"
#include "chudf/runtime/calls.h"
#include "chudf/runtime/exceptions.h"

static PyObject *reader;
static PyObject *writer;
static PyObject *columns; /* Owns the bytes of the current block. */
static Buffer header;     /* The writer's, kept here as a crash leaves no Python to ask. */

static PyObject *columns_of(const Field *fields, size_t count) {
    return fields_to_object(&(FieldList){.items = (Field *)fields, .count = count});
}

static bool open_writer(PyObject *maker, const Output *output, bool stays_open) {
    writer = PyObject_CallMethod(maker, "Writer", "sNi", format_name(output->format),
                                 columns_of(output->fields, output->count), stays_open);
    OWNED lines = writer ? PyObject_CallMethod(writer, "header", NULL) : NULL;
    if (lines)
        buffer_append(&header, PyBytes_AS_STRING(lines), (size_t)PyBytes_GET_SIZE(lines));
    return lines != NULL;
}

Status text_wire_open(PyObject *io, const Input *input, const Output *output, bool stays_open) {
    if (input->wire != &TEXT_WIRE && output->wire != &TEXT_WIRE)
        return OK;
    OWNED maker = io ? Py_NewRef(io) : PyImport_ImportModule("chudf._text");
    if (maker && input->wire == &TEXT_WIRE)
        reader = PyObject_CallMethod(maker, "Reader", "sNiiii", format_name(input->format),
                                     columns_of(input->declared, input->count), input->chunk_header,
                                     input->repeats_header, pipes_input_is_file(),
                                     !pipes_input_is_file() &&
                                         (input->chunk_header || pipes_may_lead_to_clickhouse()));
    bool is_open =
        !PyErr_Occurred() && (output->wire != &TEXT_WIRE || open_writer(maker, output, stays_open));
    return is_open ? OK : exception_to_status(NULL);
}

void text_wire_close(void) {
    Py_CLEAR(reader);
    Py_CLEAR(writer);
    Py_CLEAR(columns);
}

/* `*found` is false if the reader needs more bytes. */
static Status take_block(Input *input, bool *found) {
    OWNED block = PyObject_CallMethod(reader, "take", NULL);
    OWNED holds = block ? attribute_of(reader, "holds_input") : NULL;
    if (!holds)
        return exception_to_status(NULL);
    input->holds_part_of_row = holds == Py_True;
    *found = block != Py_None;
    if (!*found)
        return OK;
    Py_XSETREF(columns, Py_NewRef(PyTuple_GET_ITEM(block, 0)));
    input->rows_left = PyLong_AsUnsignedLongLong(PyTuple_GET_ITEM(block, 1));
    input->chunk_left = PyLong_AsUnsignedLongLong(PyTuple_GET_ITEM(block, 2));
    for (size_t i = 0; i < input->count; i++)
        input->columns[i].at = (Cursor)PyBytes_AS_STRING(PyList_GET_ITEM(columns, (Py_ssize_t)i));
    return OK;
}

static Status feed(Input *input) {
    Reader *bytes = &input->reader;
    bool more;
    input->is_midway = input->holds_part_of_row;
    reader_mark(bytes);
    TRY(reader_has_more(bytes, &more));
    Py_ssize_t size = (Py_ssize_t)reader_available(bytes);
    OWNED fed =
        PyObject_CallMethod(reader, "feed", "y#", cursor_take(&bytes->at, (size_t)size), size);
    return fed ? OK : exception_to_status(NULL);
}

static Status next_block(Input *input, bool *more) {
    TRY(take_block(input, more));
    while (!*more && !input->reader.ended) {
        TRY(feed(input));
        TRY(take_block(input, more));
    }
    return OK;
}

/* A worker that fails before it has a writer still owes a header. Every syntax can read this one.
 */
static void put_header(Output *output) {
    buffer_put_slice(&output->encoded, buffer_slice(&header));
    for (unsigned i = 0; !writer && i < format_header(output->format); i++)
        buffer_put_text(&output->encoded, "[\"\"]\n");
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
    *bytes = buffer_slice(&output->encoded);
    if (output->rows == 0)
        return OK;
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

static void put_break(const Output *output, const char *message, Buffer *out) {
    break_with_lines(out, output->has_header ? HEADER_NONE : format_header(output->format),
                     message);
}

const Wire TEXT_WIRE = {
    .is_columnar = true,
    .needs_python = true,
    .next_block = next_block,
    .put_header = put_header,
    .write = write_lines,
    .put_break = put_break,
};
