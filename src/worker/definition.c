#include "chudf/worker/definition.h"

#include "chudf/runtime/calls.h"
#include "chudf/runtime/exceptions.h"
#include "chudf/values/type_handle.h"

#include <math.h>
#include <strings.h>

#define NAMED_MODE(constant, name) {#name, constant},

Status mode_parse(const char *name, Mode *mode) {
    static const struct {
        const char *name;
        Mode mode;
    } MODES[] = {{"aggregate", MODE_ROW}, /* Each row of its input is a whole group. */
                 EACH_MODE(NAMED_MODE)};
    for (size_t i = 0; i < COUNT_OF(MODES); i++) {
        *mode = MODES[i].mode;
        if (strcasecmp(name, MODES[i].name) == 0)
            return OK;
    }
    return FAIL(FAIL_USAGE, "%.80s is not a mode", name);
}

/* These leave any exception pending, for one check at the end. None is NULL or 0. */
static PyObject *object_of(PyObject *owner, const char *name) {
    OWNED value = PyErr_Occurred() ? NULL : PyObject_GetAttrString(owner, name);
    return value == Py_None ? NULL : disown(&value);
}

static double number_of(PyObject *owner, const char *name) {
    OWNED value = object_of(owner, name);
    return value ? PyFloat_AsDouble(value) : 0;
}

static int64_t milliseconds_of(PyObject *owner, const char *name) {
    return (int64_t)ceil(number_of(owner, name) * 1000);
}

static char *text_of(PyObject *owner, const char *name) {
    OWNED value = object_of(owner, name);
    OWNED keeper = NULL;
    Slice text;
    return value && text_bytes(value, &text, &keeper) ? slice_copy(text) : NULL;
}

static bool text_is(PyObject *owner, const char *name, const char *choice) {
    OWNED value = object_of(owner, name);
    return value && PyUnicode_CompareWithASCIIString(value, choice) == 0;
}

static void read_fields(PyObject *function, const char *name, FieldList *fields) {
    OWNED bindings = object_of(function, name);
    for (Py_ssize_t i = 0; bindings && i < PyList_Size(bindings); i++) {
        OWNED handle = object_of(PyList_GET_ITEM(bindings, i), "type");
        const Type *type = handle ? type_from_object(handle) : NULL;
        if (type)
            field_list_add(fields, text_of(PyList_GET_ITEM(bindings, i), "name"), type);
    }
}

static void read_options(PyObject *options, Definition *definition) {
    definition->batch_size = (size_t)number_of(options, "batch_size");
    definition->cache_entries = (size_t)number_of(options, "cache");
    definition->idle_ms = milliseconds_of(options, "idle");
    definition->memory_limit = (uint64_t)number_of(options, "memory_bytes");
    definition->is_deterministic = number_of(options, "deterministic") != 0;
    definition->shows_values = number_of(options, "show_values") != 0;
    definition->skips_null = !text_is(options, "on_null", "call");
    definition->answers_errors = !text_is(options, "on_error", "raise");
    definition->captures_errors = text_is(options, "on_error", "capture");
}

Status definition_read(PyObject *function, Definition *definition, Format *format) {
    definition->function = function;
    definition->callable = object_of(function, "callable");
    definition->rate_limiter = object_of(function, "rate_limiter");
    definition->kernel = object_of(function, "kernel");
    definition->name = text_of(function, "name");
    definition->concurrency = (size_t)number_of(function, "concurrency");
    definition->timeout_ms = milliseconds_of(function, "timeout");
    definition->write_timeout_ms = milliseconds_of(function, "effective_timeout");
    definition->is_async = number_of(function, "is_async") != 0;
    read_fields(function, "arguments", &definition->arguments);
    read_fields(function, "results", &definition->results);
    OWNED options = object_of(function, "options");
    read_options(options, definition);
    char *mode = text_of(function, "mode");
    char *format_text = text_of(options, "format");
    Status status =
        PyErr_Occurred() ? exception_to_status(NULL) : mode_parse(mode, &definition->mode);
    if (status == OK && format_text)
        status = format_parse(format_text, format);
    free(mode);
    free(format_text);
    return status;
}

void definition_release(Definition *definition) {
    Py_CLEAR(definition->callable);
    Py_CLEAR(definition->rate_limiter);
    Py_CLEAR(definition->kernel);
    Py_CLEAR(definition->function);
}
