#include "chudf/runtime/exceptions.h"

#include "chudf/base/buffer.h"
#include "chudf/runtime/calls.h"

static PyObject *classes[FAIL_INPUT + 1]; /* By Status. */
static Buffer traceback;
static bool values_hidden;

bool exceptions_add(PyObject *module) {
    static const char *const NAMES[] = {[FAIL_FUNCTION] = "_chudf.ConversionError",
                                        [FAIL_USAGE] = "_chudf.UsageError",
                                        [FAIL_INPUT] = "_chudf.InputError"};
    for (int status = FAIL_FUNCTION; status <= FAIL_INPUT; status++) {
        PyObject *base = status == FAIL_FUNCTION ? PyExc_ValueError : NULL;
        classes[status] = PyErr_NewException(NAMES[status], base, NULL);
        if (!classes[status] ||
            PyObject_SetAttrString(module, strchr(NAMES[status], '.') + 1, classes[status]) < 0)
            return false;
    }
    return true;
}

PyObject *raise_status(Status status) {
    PyErr_Clear();
    OWNED message = text_from_bytes(slice_of(error_text()));
    if (message)
        PyErr_SetObject(classes[status <= FAIL_INPUT ? status : FAIL_FUNCTION], message);
    return NULL;
}

/* The status of our own pending exception, or OK for any other. */
static Status own_status(void) {
    for (int status = FAIL_FUNCTION; status <= FAIL_INPUT; status++)
        if (classes[status] && PyErr_ExceptionMatches(classes[status]))
            return (Status)status;
    return OK;
}

bool exception_is_ordinary(void) {
    return PyErr_ExceptionMatches(PyExc_Exception) && own_status() <= FAIL_FUNCTION;
}

bool exception_discard(void) {
    if (!exception_is_ordinary())
        return false;
    PyErr_Clear();
    error_clear();
    return true;
}

/* Appends a str. A lone surrogate is escaped, so that a message never fails. */
static void put_text(Buffer *out, PyObject *text) {
    OWNED bytes = text ? PyUnicode_AsEncodedString(text, NULL, "backslashreplace") : NULL;
    if (bytes)
        buffer_append(out, PyBytes_AS_STRING(bytes), (size_t)PyBytes_GET_SIZE(bytes));
    PyErr_Clear();
}

Status exception_to_status(const char *subject) {
    Error before = *last_error();
    Status status = own_status();
    OWNED exception = exception_take();
    Buffer message = {0};
    traceback.size = 0;
    if (subject)
        buffer_printf(&message, "%s%s: ", subject, before.path);
    OWNED report =
        status == OK ? python_call("chudf._function.report", "describe_exception", "(O)", exception)
                     : NULL;
    if (report) {
        put_text(&traceback, PyTuple_GET_ITEM(report, 0));
        put_text(&message, PyTuple_GET_ITEM(report, 1));
    } else if (exception) {
        PyErr_Clear();
        if (status == OK)
            buffer_printf(&message, "%s: ", Py_TYPE(exception)->tp_name);
        OWNED text = PyObject_Str(exception);
        put_text(&message, text);
    }
    error_set("%s", buffer_text(&message));
    buffer_free(&message);
    return status == OK ? FAIL_FUNCTION : status;
}

const char *exception_traceback(void) { return buffer_text(&traceback); }

void exception_forget_traceback(void) { traceback.size = 0; }

void exception_add_note(Slice lines) { buffer_put_slice(&traceback, lines); }

PyObject *exception_add_path(void) {
    bool reworded = last_error()->path[0] && own_status() != OK;
    if (reworded)
        raise_status(exception_to_status("value"));
    error_clear();
    return NULL;
}

const char *value_summary(PyObject *value) {
    enum { LONGEST = 60 };
    static Buffer summary;
    PyErr_Clear();
    bool is_long_int = PyLong_Check(value) && int_bit_length(value) > 1000;
    OWNED whole = values_hidden || is_long_int ? NULL : PyObject_Repr(value);
    summary.size = 0;
    if (whole) {
        Py_ssize_t shown = PyLong_Check(value) ? 80 : LONGEST;
        OWNED start = PyUnicode_Substring(whole, 0, shown);
        put_text(&summary, start);
        buffer_put_text(&summary, PyUnicode_GET_LENGTH(whole) > shown ? "..." : "");
        for (size_t i = 0; i < summary.size; i++)
            summary.data[i] = summary.data[i] == '\n' ? ' ' : summary.data[i];
    } else {
        PyErr_Clear();
        buffer_printf(&summary, "a value of class %s", Py_TYPE(value)->tp_name);
    }
    return buffer_text(&summary);
}

void hide_values(void) { values_hidden = true; }
