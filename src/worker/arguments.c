#include "chudf/worker/arguments.h"

#include "chudf/base/memory.h"

/* Columns go by position. The function's own names in another order are surely a slip. */
static Status check_order(const Input *input) {
    const char *misplaced = NULL;
    for (size_t i = 0; i < input->count; i++) {
        size_t position = i;
        for (size_t tried = 0; strcmp(input->named[i].name, input->declared[position].name) != 0;
             tried++) {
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

static Status plan_cast(Worker *worker, size_t index) {
    Argument *argument = &worker->arguments[index];
    const Field *declared = &worker->argument_fields.items[index];
    cast_free(argument->cast);
    argument->wire = worker->input.columns[index].type;
    Status status = cast_new(argument->wire, declared->type, &argument->cast);
    if (status == FAIL_INPUT) {
        error_prepend("argument %s: ", declared->name);
        error_hint("pass CAST(%s AS %.300s)", declared->name, declared->type->name);
    }
    return status;
}

Status arguments_start_block(Worker *worker) {
    const Input *input = &worker->input;
    if (input->named && worker->mode == MODE_TABLE)
        TRY(check_order(input));
    bool changed = false;
    worker->has_casts = false;
    for (size_t i = 0; i < input->count; i++) {
        if (worker->arguments[i].wire != input->columns[i].type) {
            changed = true;
            TRY(plan_cast(worker, i));
        }
        worker->has_casts |= worker->arguments[i].cast != NULL;
    }
    if (!changed || !worker->cache)
        return OK;
    FieldList types = {0};
    for (size_t i = 0; i < input->count; i++)
        field_list_add(&types, NULL, input->columns[i].type);
    Status status = type_tuple(&types, &worker->wire_types);
    field_list_free(&types);
    return status;
}

Status arguments_cast_column(Worker *worker, size_t index, Slice *values, size_t rows,
                             uint64_t first_row) {
    Argument *argument = &worker->arguments[index];
    if (!argument->cast)
        return OK;
    Cursor at = values->data;
    argument->scratch.size = 0;
    for (size_t i = 0; i < rows; i++) {
        Status status = cast_value(argument->cast, &at, &argument->scratch);
        if (UNLIKELY(status != OK)) {
            const Field *declared = &worker->argument_fields.items[index];
            worker->failed_row = first_row + i;
            error_prepend("argument %s: ", declared->name);
            error_hint("to let ClickHouse convert it, pass CAST(%s AS %.300s)", declared->name,
                       declared->type->name);
            return status;
        }
    }
    *values = buffer_slice(&argument->scratch);
    return OK;
}

Status arguments_cast(Worker *worker) {
    Input *input = &worker->input;
    for (size_t i = 0; i < input->count; i++)
        TRY(arguments_cast_column(worker, i, &input->values[i], 1, input->row));
    return OK;
}

bool arguments_have_null(const Worker *worker) {
    const Input *input = &worker->input;
    for (size_t i = 0; i < input->count; i++)
        if (value_is_null(input->values[i].data, input->columns[i].type))
            return true;
    return false;
}

Status arguments_blame(const Worker *worker, size_t place) {
    if (place >= IN_RESULT)
        return exception_to_status(place == IN_RESULT ? "result" : NULL);
    char *subject = text_format("argument %s", worker->argument_fields.items[place].name);
    Status status = exception_to_status(subject);
    free(subject);
    return status;
}
