/* Native, as a stream of blocks. */
#include "chudf/base/memory.h"
#include "chudf/format/breaks.h"
#include "chudf/format/header.h"
#include "chudf/format/input.h"
#include "chudf/format/output.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

static Status next_piece(Input *input) {
    Reader *reader = &input->reader;
    size_t last = input->count - 1, rows;
    for (size_t i = 0; i < last; i++)
        input->columns[i].start = (size_t)(input->columns[i].at - reader->mark);
    Status status = pieces_take(&input->pieces, reader, &input->columns[last].at, &rows);
    TRY(native_fail_in_column(reader, &input->named[last], status));
    for (size_t i = 0; i < last; i++)
        input->columns[i].at = reader->mark + input->columns[i].start;
    input->columns[last].native = NULL;
    input->rows_left = rows;
    return OK;
}

static Status next_block(Input *input, bool *more) {
    *more = true;
    if (input->pieces.rows_owed)
        return next_piece(input);
    TRY(input_await_block(input, more));
    if (!*more)
        return OK;
    NativeBlock *block = &input->block;
    input->is_counted = true;
    input->named = NULL;
    if (input->chunk_header && input->chunk_left == 0) {
        TRY(chunk_header_read(&input->reader, &input->chunk_left));
        /* ClickHouse writes an empty block together with its chunk header. */
        bool has_block = reader_available(&input->reader) &&
                         (*input->reader.at == input->count || !isdigit(*input->reader.at));
        if (input->chunk_left == 0 && !has_block)
            return OK;
    }
    if (!input->chunk_header && input->row == 0)
        TRY(chunk_header_refuse(&input->reader, input->count));
    TRY(native_block_read(&input->reader, input->align, block));
    if (input->chunk_header && block->rows > input->chunk_left)
        return FAIL(FAIL_INPUT, "the chunk header promised %" PRIu64 " rows, but the block has %zu",
                    input->chunk_left, block->rows);
    input->chunk_left -= input->chunk_header ? block->rows : 0;
    if (block->rows == 0)
        return OK;
    TRY(header_check_count(block->fields.count, input->count));
    input->named = block->fields.items;
    input->rows_left = block->rows;
    input->has_views = false;
    for (size_t i = 0; i < input->count; i++) {
        InputColumn *column = &input->columns[i];
        bool is_flat = column_type_is_flat(input->named[i].type);
        column->type = type_without_dictionary(input->named[i].type);
        column->native = is_flat ? NULL : block->columns[i];
        column->at = is_flat ? column_flat_values(block->columns[i]).data : NULL;
    }
    return input->pieces.rows_owed ? next_piece(input) : OK;
}

static void encode_rows(Output *output) {
    if (output->rows == 0)
        return;
    Slice *columns = NEW(Slice, output->count);
    for (size_t i = 0; i < output->count; i++)
        columns[i] = buffer_slice(&output->values[i]);
    native_block_write(&output->encoded, output->fields, columns, output->count, output->rows);
    free(columns);
    output_forget_rows(output);
}

static void put_views(Output *output, const ColumnView *views) {
    encode_rows(output);
    native_block_write_views(&output->encoded, output->fields, views, output->count);
}

static Status write_blocks(Output *output, Slice *bytes) {
    encode_rows(output);
    *bytes = buffer_slice(&output->encoded);
    return OK;
}

static void put_no_rows(const Output *output, Buffer *out) {
    native_block_write(out, output->fields, NULL, output->count, 0);
}

/* The start of a block of one column and one row. */
static void put_break(const Output *output, const char *message, Buffer *out) {
    buffer_put_leb128(out, 1);
    buffer_put_leb128(out, 1);
    buffer_put_string(out, slice_of(output->count ? output->fields[0].name : "result"));
    break_with_type_name(out, message);
}

const Wire NATIVE_WIRE = {
    .is_columnar = true,
    .next_block = next_block,
    .put_views = put_views,
    .write = write_blocks,
    .put_no_rows = put_no_rows,
    .put_break = put_break,
};
