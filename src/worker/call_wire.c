#include "chudf/worker/call_wire.h"

#include "chudf/format/input.h"
#include "chudf/format/text.h"
#include "chudf/text/read.h"

static Status refuse_count(const Input *input, size_t given) {
    error_set("expected %zu literal%s after -- (", input->count, input->count == 1 ? "" : "s");
    for (size_t i = 0; i < input->count; i++)
        error_append("%s%s %s", i ? ", " : "", input->declared[i].name,
                     input->declared[i].type->name);
    error_append("), but got %zu", given);
    return FAIL_USAGE;
}

Status call_wire_read(Input *input, const FieldList *literals) {
    if (literals->count != input->count)
        return refuse_count(input, literals->count);
    for (size_t i = 0; i < input->count; i++) {
        const Field *argument = &input->declared[i];
        InputColumn *column = &input->columns[i];
        if (text_read_parameter(argument->type, slice_of(literals->items[i].name),
                                &column->scratch) != OK) {
            error_prepend("argument %s: ", argument->name);
            return FAIL_INPUT;
        }
        column->at = buffer_slice(&column->scratch).data;
    }
    return OK;
}

static Status next_block(Input *input, bool *more) {
    *more = input->row == 0;
    input->rows_left = *more;
    input->is_counted = true;
    return OK;
}

static Status write_literals(Output *output, Slice *bytes) {
    return text_output_write(output, &(RowLayout){.style = STYLE_LITERAL, .separator = '\t'},
                             bytes);
}

/* ClickHouse never reads it. */
static void put_break(const Output *output, const char *message, Buffer *out) {
    (void)output, (void)message, (void)out;
}

const Wire CALL_WIRE = {
    .is_columnar = true,
    .next_block = next_block,
    .write = write_literals,
    .put_break = put_break,
};
