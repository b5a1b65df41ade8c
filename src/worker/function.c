/* Reads a chudf._function.definition.Function into the worker, and builds its converters. */
#include "chudf/worker/worker.h"

#include "chudf/base/memory.h"
#include "chudf/runtime/calls.h"
#include "chudf/values/type_handle.h"

/* These leave any exception pending, for one check at the end. */
static size_t number_of(PyObject *object, const char *name) {
    OWNED value = PyErr_Occurred() ? NULL : PyObject_GetAttrString(object, name);
    return value ? PyLong_AsSize_t(value) : 0;
}

static char *text_of(PyObject *object, const char *name) {
    OWNED value = PyErr_Occurred() ? NULL : PyObject_GetAttrString(object, name);
    OWNED owner = NULL;
    Slice text;
    return value && value != Py_None && text_bytes(value, &text, &owner) ? slice_copy(text) : NULL;
}

static bool option_is(PyObject *function, const char *name, const char *choice) {
    char *text = text_of(function, name);
    bool is = text && strcmp(text, choice) == 0;
    free(text);
    return is;
}

static const Type *type_of(PyObject *column) {
    OWNED type = PyObject_GetAttrString(column, "type");
    return type ? type_from_object(type) : NULL;
}

Codec *worker_codec_of(PyObject *column, unsigned traits) {
    const Type *type = type_of(column);
    OWNED form = type ? PyObject_GetAttrString(column, "form") : NULL;
    return form ? codec_new(type, form, traits) : NULL;
}

static bool read_fields(PyObject *columns, FieldList *fields) {
    if (!columns)
        return false;
    for (Py_ssize_t i = 0; i < PyList_Size(columns); i++) {
        const Type *type = type_of(PyList_GET_ITEM(columns, i));
        if (type)
            field_list_add(fields, text_of(PyList_GET_ITEM(columns, i), "name"), type);
        if (PyErr_Occurred())
            return false;
    }
    return !PyErr_Occurred();
}

static bool read_options(Worker *worker) {
    PyObject *function = worker->function;
    OWNED options = PyObject_GetAttrString(function, "options");
    worker->name = text_of(function, "name");
    worker->mode = option_is(function, "mode", "table")   ? MODE_TABLE
                   : option_is(function, "mode", "batch") ? MODE_BATCH
                                                          : MODE_ROW;
    worker->batch_size = number_of(options, "batch_size");
    worker->concurrency = number_of(function, "concurrency");
    worker->timeout_ms = 120000;
    worker->is_async = number_of(function, "is_async");
    worker->shows_values = number_of(options, "show_values");
    worker->skips_null = option_is(options, "on_null", "null");
    worker->answers_errors = !option_is(options, "on_error", "raise");
    size_t cache_entries = number_of(options, "cache");
    worker->cache = cache_entries ? cache_new(cache_entries) : NULL;
    if (!worker->shows_values)
        hide_values();
    return !PyErr_Occurred();
}

static bool build_arguments(Worker *worker, PyObject *columns) {
    size_t count = worker->argument_fields.count;
    worker->arguments = NEW(Argument, count);
    worker->call = NEW(PyObject *, count + 2) + 1;
    bool one_at_a_time = worker->mode != MODE_BATCH && worker->concurrency == 1;
    for (size_t i = 0; i < count; i++) {
        Argument *argument = &worker->arguments[i];
        PyObject *column = PyList_GET_ITEM(columns, (Py_ssize_t)i);
        /* This may change the column's form, so it goes first. */
        if (worker->mode == MODE_BATCH && !batch_reader_open(&argument->batch, column))
            return false;
        argument->codec = worker_codec_of(column, one_at_a_time ? TRAIT_SHORT_LIVED : TRAIT_NONE);
        if (!argument->codec)
            return false;
    }
    return true;
}

static Status choose_formats(Worker *worker) {
    Format format = FORMAT_ROW_BINARY;
    char *name = text_of(PyObject_GetAttrString(worker->function, "options"), "format");
    Status status = name ? format_parse(name, &format) : OK;
    free(name);
    worker->input_format = worker->input_format ? worker->input_format : format;
    worker->output_format = worker->output_format ? worker->output_format : format;
    return status;
}

static Status check_sizes(Format format, const FieldList *fields) {
    for (size_t i = 0; format != FORMAT_NATIVE && !format_is_text(format) && i < fields->count; i++)
        if (fields->items[i].type->min_size == 0)
            return FAIL(FAIL_USAGE,
                        "%s takes no bytes in %s, so rows cannot be counted; use the format Native",
                        fields->items[i].type->name, format_name(format));
    return OK;
}

static Status check_protocol(const Worker *worker) {
    const FunctionSpec *spec = worker->spec;
    TRY(check_sizes(worker->input_format, &worker->argument_fields));
    TRY(check_sizes(worker->output_format, &worker->result_fields));
    if (!spec || !spec->is_pool)
        return OK;
    if (worker->mode == MODE_TABLE)
        return FAIL(FAIL_USAGE, "a table function cannot run in a pool; use the type executable");
    if (worker->argument_fields.count == 0)
        return FAIL(FAIL_USAGE, "a pool never hears of a call without arguments; add a dummy "
                                "argument, or use the type executable");
    if (format_has_leading_header(spec->format) && spec->format == worker->input_format &&
        !spec->chunk_header)
        return FAIL(FAIL_USAGE, "%s in a pool needs <send_chunk_header>1</send_chunk_header>",
                    format_name(spec->format));
    return OK;
}

Status worker_configure(Worker *worker) {
    if (!read_options(worker))
        return exception_to_status(NULL);
    TRY(choose_formats(worker));
    OWNED arguments = PyObject_GetAttrString(worker->function, "arguments");
    OWNED results = arguments ? PyObject_GetAttrString(worker->function, "results") : NULL;
    if (!read_fields(arguments, &worker->argument_fields) ||
        !read_fields(results, &worker->result_fields))
        return exception_to_status(NULL);
    worker_open_output(worker, &worker->result_fields);
    Status status = check_protocol(worker);
    if (status != OK && worker->spec)
        error_prepend("%s:%d: ", worker->spec->path, worker->spec->line);
    TRY(status);

    OWNED returns = PyObject_GetAttrString(worker->function, "returns");
    worker->result = returns ? worker_codec_of(returns, TRAIT_NONE) : NULL;
    if (!worker->result || !build_arguments(worker, arguments))
        return exception_to_status(NULL);
    worker->callable =
        worker->is_async && worker->mode == MODE_TABLE
            ? python_call("chudf._function.concurrency", "as_generator", "(O)", worker->function)
            : PyObject_GetAttrString(worker->function, "callable");
    if (!worker->callable)
        return exception_to_status(NULL);
    worker_open_input(worker);
    return worker_open_text(worker);
}

void worker_open_output(Worker *worker, FieldList *results) {
    /* ClickHouse expects a scalar function's answer without a top-level LowCardinality. */
    for (size_t i = 0; worker->mode != MODE_TABLE && i < results->count; i++)
        results->items[i].type = type_without_dictionary(results->items[i].type);
    output_close(&worker->output);
    output_open(&worker->output, worker->output_format ? worker->output_format : FORMAT_ROW_BINARY,
                results->items, results->count);
}
