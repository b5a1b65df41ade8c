#include "chudf/execute/call_error.h"

#include "chudf/execute/arguments.h"
#include "chudf/runtime/calls.h"
#include "chudf/values/type_handle.h"

#include <inttypes.h>

void call_error_put_place(const Definition *definition, size_t place, Buffer *out) {
    if (place == IN_RESULT)
        buffer_printf(out, "result%s: ", last_error()->path);
    else if (place != IN_FUNCTION)
        buffer_printf(out, "argument %s%s: ", definition->arguments.items[place].name,
                      last_error()->path);
}

void call_error_put_rows(uint64_t first, uint64_t last, Buffer *out) {
    if (last > first)
        buffer_printf(out, "rows %" PRIu64 " to %" PRIu64, first, last);
    else
        buffer_printf(out, "row %" PRIu64, first);
}

Status call_error(const Definition *definition, size_t place) {
    Buffer subject = {0};
    call_error_put_place(definition, place, &subject);
    Status status = exception_to_status(NULL);
    error_prepend("%s", buffer_text(&subject));
    buffer_free(&subject);
    return status;
}

/* A dictionary starts with the default value, after NULL if it is Nullable. */
static bool may_be_dictionary_default(const FieldList *arguments, const Slice *values,
                                      uint64_t row_in_block) {
    for (size_t i = 0; i < arguments->count; i++) {
        const Type *type = arguments->items[i].type;
        if (row_in_block <= 1U + type_holds_null(type) && argument_is_default(values[i], type))
            return true;
    }
    return false;
}

static PyObject *describe_arguments(const Definition *definition, const Slice *values) {
    OWNED list = PyList_New(0);
    for (size_t i = 0; list && i < definition->arguments.count; i++) {
        OWNED pair = Py_BuildValue("(NN)", type_to_object(definition->arguments.items[i].type),
                                   PyMemoryView_FromMemory((char *)values[i].data,
                                                           (Py_ssize_t)values[i].size, PyBUF_READ));
        if (!pair || PyList_Append(list, pair) < 0)
            return NULL;
    }
    return list ? python_call("chudf._function.report", "describe_arguments", "(NOO)",
                              optional_text(definition->target), definition->function, list)
                : NULL;
}

static void note_arguments(const Definition *definition, const Slice *values) {
    KEEP_ERROR;
    OWNED text = describe_arguments(definition, values);
    OWNED owner = NULL;
    Slice bytes;
    if (text && text_bytes(text, &bytes, &owner))
        exception_add_note(bytes);
    PyErr_Clear();
}

Status call_error_for_row(const Definition *definition, const Flow *flow, size_t place,
                          const Slice *values, uint64_t row) {
    Status status = call_error(definition, place);
    error_set_rows(row, 0);
    if (status != FAIL_FUNCTION)
        return status;
    if (definition->shows_values && definition->arguments.count)
        note_arguments(definition, values);
    if (definition->has_descriptor && row &&
        may_be_dictionary_default(&definition->arguments, values, row - flow->block_start))
        exception_add_note(slice_of(
            "note: for a LowCardinality or sparse column, ClickHouse first sends a default value "
            "that no row may hold; handle it, or cast the argument, as in x::String\n"));
    return status;
}
