/* RowBinary, with or without a header of names and types. */
#include "chudf/format/breaks.h"
#include "chudf/format/header.h"
#include "chudf/format/input.h"
#include "chudf/format/output.h"

#include <ctype.h>

static Status read_header(Input *input) {
    TRY(header_read(&input->reader, input->format, input->count, &input->header));
    input->named = input->header.items;
    for (size_t i = 0; input->format == FORMAT_ROW_BINARY_WITH_NAMES_AND_TYPES && i < input->count;
         i++) {
        input->columns[i].type = type_without_dictionary(input->named[i].type);
        if (input->columns[i].type->min_size == 0)
            return FAIL(FAIL_INPUT, "%s takes no bytes in RowBinary; use the format Native",
                        input->named[i].type->name);
    }
    input_measure_rows(input);
    return OK;
}

/* For a query without rows, ClickHouse sends the format's header and no chunk header. */
static Status read_header_of_no_rows(Input *input) {
    if (*input->reader.at == input->count)
        TRY(read_header(input));
    return reader_available(&input->reader) ? FAIL(FAIL_INPUT, EXPECTED_CHUNK_HEADER) : OK;
}

static Status next_block(Input *input, bool *more) {
    TRY(input_await_block(input, more));
    if (!*more)
        return OK;
    input->is_counted = input->chunk_header;
    bool has_header =
        format_has_leading_header(input->format) && (input->repeats_header || !input->named);
    if (input->chunk_header && has_header && !isdigit(*input->reader.at))
        return read_header_of_no_rows(input);
    if (input->chunk_header)
        TRY(chunk_header_read(&input->reader, &input->rows_left));
    else if (has_header)
        TRY(chunk_header_refuse(&input->reader, input->count));
    if (has_header)
        TRY(read_header(input));
    if (!input->is_counted && reader_available(&input->reader))
        input->rows_left = UINT64_MAX;
    return OK;
}

/* The rows already are the wire's bytes, so the header joins them in their buffer. */
static void put_header(Output *output) {
    if (format_has_leading_header(output->format)) {
        header_write(output->values, output->format, output->fields, output->count);
        output_commit(output, 0);
    }
}

static Status write_rows(Output *output, Slice *bytes) {
    *bytes = buffer_slice(output->values);
    output_forget_rows(output);
    return OK;
}

static void put_break(const Output *output, const char *message, Buffer *out) {
    if (output->format == FORMAT_ROW_BINARY_WITH_NAMES_AND_TYPES && !output->has_header) {
        header_write(out, FORMAT_ROW_BINARY_WITH_NAMES, &(Field){.name = "result"}, 1);
        break_with_type_name(out, message);
    } else if (output->count && !output->is_format_assumed) {
        if (format_has_leading_header(output->format) && !output->has_header)
            header_write(out, output->format, output->fields, output->count);
        break_with_torn_row(out, output->fields, output->count);
    } else {
        break_any_format(out, output->fields, output->count);
    }
}

const Wire ROW_BINARY_WIRE = {
    .next_block = next_block,
    .put_header = put_header,
    .write = write_rows,
    .put_break = put_break,
};
