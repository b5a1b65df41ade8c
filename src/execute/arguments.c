#include "chudf/execute/arguments.h"

#include "chudf/base/memory.h"

#include <strings.h>

bool arguments_open(Arguments *arguments, const Definition *definition) {
    size_t count = definition->arguments.count;
    *arguments = (Arguments){
        .each = NEW(Argument, count), .count = count, .objects = NEW(PyObject *, count + 2) + 1};
    OWNED bindings = PyObject_GetAttrString(definition->function, "arguments");
    bool one_at_a_time = definition->mode != MODE_BATCH && definition->concurrency == 1;
    for (size_t i = 0; bindings && i < count; i++) {
        Argument *argument = &arguments->each[i];
        PyObject *binding = PyList_GET_ITEM(bindings, (Py_ssize_t)i);
        if (definition->mode == MODE_BATCH && !batch_reader_open(&argument->batch, binding))
            return false;
        argument->codec = codec_of_binding(binding, one_at_a_time ? TRAIT_SHORT_LIVED : TRAIT_NONE);
        if (!argument->codec)
            return false;
    }
    return bindings != NULL;
}

void arguments_trim(Arguments *arguments) {
    for (size_t i = 0; i < arguments->count; i++)
        buffer_free(&arguments->each[i].scratch);
}

void arguments_close(Arguments *arguments) {
    arguments_trim(arguments);
    for (size_t i = 0; i < arguments->count; i++) {
        codec_free(arguments->each[i].codec);
        cast_free(arguments->each[i].cast);
        Py_XDECREF(arguments->each[i].batch.wrap);
    }
    free(arguments->each);
    free((void *)(arguments->objects - 1));
}

/* Columns go by position. The function's own names in another order are surely a slip. */
static Status check_order(const Input *input) {
    const char *misplaced = NULL;
    for (size_t i = 0; i < input->count; i++) {
        size_t position = i;
        for (size_t tried = 0;
             strcasecmp(input->named[i].name, input->declared[position].name) != 0; tried++) {
            if (tried == input->count)
                return OK;
            position = tried;
        }
        if (position != i)
            misplaced = input->named[i].name;
    }
    if (misplaced)
        return FAIL(FAIL_INPUT,
                    "the column %s is out of order; select the columns in the order of the "
                    "function's arguments",
                    misplaced);
    return OK;
}

/* ClickHouse's CAST cuts a Decimal's digits, and gives a default to a field that it misses. */
static bool has_lossy_cast(const Type *type) {
    bool is_lossy = type->kind == TYPE_DECIMAL || type_has_field_names(type);
    for (size_t i = 0; !is_lossy && type->kind != TYPE_VARIANT && i < type->child_count; i++)
        is_lossy = has_lossy_cast(type_child(type, i));
    return is_lossy;
}

static COLD void explain_failure(const Field *declared, const char *purpose) {
    error_prepend("argument %s: ", declared->name);
    if (has_lossy_cast(declared->type))
        error_hint("convert that value in the query; the argument is %.300s", declared->type->name);
    else
        error_hint("%spass CAST(%s AS %.300s)", purpose, declared->name, declared->type->name);
}

/* on_null answers a whole argument that is NULL, but not a NULL inside one. */
static COLD void refuse_null(const Type *declared) {
    error_set("NULL does not fit %.200s", declared->name);
    error_hint("set on_null, declare it Nullable, or replace NULL with ifNull");
}

static Status plan_cast(Argument *argument, const Type *wire, const Field *declared) {
    cast_free(argument->cast);
    argument->cast = NULL;
    argument->wire = wire;
    Status status = cast_new(wire, declared->type, &argument->cast);
    if (status == FAIL_INPUT)
        explain_failure(declared, "");
    return status;
}

Status arguments_start_block(Arguments *arguments, const Definition *definition,
                             const Input *input) {
    if (input->named)
        TRY(check_order(input));
    bool changed = false;
    arguments->has_casts = false;
    for (size_t i = 0; i < input->count; i++) {
        Argument *argument = &arguments->each[i];
        if (argument->wire != input->columns[i].type) {
            changed = true;
            TRY(plan_cast(argument, input->columns[i].type, &input->declared[i]));
        }
        arguments->has_casts |= argument->cast != NULL;
    }
    if (!changed || !definition->cache_entries)
        return OK;
    FieldList types = {0};
    for (size_t i = 0; i < input->count; i++)
        field_list_add(&types, NULL, input->columns[i].type);
    Status status = type_tuple(&types, &arguments->wire_types);
    field_list_free(&types);
    return status;
}

Status arguments_cast(Arguments *arguments, Input *input) {
    for (size_t i = 0; i < input->count; i++) {
        Argument *argument = &arguments->each[i];
        if (!argument->cast)
            continue;
        Cursor at = input->values[i].data;
        argument->scratch.size = 0;
        Status status = cast_value(argument->cast, &at, &argument->scratch);
        if (UNLIKELY(status != OK)) {
            if (value_is_null(input->values[i].data, argument->wire))
                refuse_null(input->declared[i].type);
            explain_failure(&input->declared[i], "to let ClickHouse convert it, ");
            return status;
        }
        input->values[i] = buffer_slice(&argument->scratch);
    }
    return OK;
}

bool argument_is_default(Slice value, const Type *type) {
    bool is_zero = true;
    for (size_t i = 0; is_zero && i < value.size; i++)
        is_zero = value.data[i] == 0;
    return column_type_is_flat(type_without_null(type)) &&
           (is_zero || value_is_null(value.data, type));
}
