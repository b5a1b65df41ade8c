#include "chudf/format/input.h"

#include "chudf/base/memory.h"
#include "chudf/format/header.h"

#include <inttypes.h>

static void measure_rows(Input *input) {
    input->row_width = 0;
    for (size_t i = 0; i < input->count; i++) {
        if (!input->columns[i].type->width) {
            input->row_width = 0;
            return;
        }
        input->row_width += input->columns[i].type->width;
    }
}

void input_open(Input *input, Source *source, Format format, const Field *declared, size_t count) {
    *input = (Input){.reader = reader_from_source(source),
                     .format = format,
                     .declared = declared,
                     .count = count,
                     .columns = NEW(InputColumn, count),
                     .values = NEW(Slice, count),
                     .is_columnar = format == FORMAT_NATIVE || format_is_text(format)};
    for (size_t i = 0; i < count; i++)
        input->columns[i].type = type_without_dictionary(declared[i].type);
    measure_rows(input);
}

Status input_name_argument(Input *input, size_t index, Status status) {
    const char *name = input->declared[index].name;
    const char *type = input->columns[index].type->name;
    if (status == FAIL_INPUT && last_error()->code == ERROR_INPUT_RAN_OUT)
        error_append(" inside argument %s (%.200s)", name, type);
    else if (status == FAIL_INPUT)
        error_prepend("argument %s (%.200s): ", name, type);
    return status;
}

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
    measure_rows(input);
    return OK;
}

static Status start_row_binary(Input *input) {
    input->is_counted = input->chunk_header;
    if (input->chunk_header)
        TRY(chunk_header_read(&input->reader, &input->rows_left));
    if (format_has_leading_header(input->format) && (input->chunk_header || !input->named))
        TRY(read_header(input));
    if (!input->is_counted && reader_available(&input->reader))
        input->rows_left = UINT64_MAX;
    return OK;
}

static Status start_native(Input *input) {
    NativeBlock *block = &input->block;
    input->is_counted = true;
    input->named = NULL;
    if (input->chunk_header && input->chunk_left == 0) {
        TRY(chunk_header_read(&input->reader, &input->chunk_left));
        if (input->chunk_left == 0)
            return OK;
    }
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
    for (size_t i = 0; i < input->count; i++) {
        InputColumn *column = &input->columns[i];
        bool is_flat = column_type_is_flat(input->named[i].type);
        column->type = type_without_dictionary(input->named[i].type);
        column->native = is_flat ? NULL : block->columns[i];
        column->at = is_flat ? column_flat_values(block->columns[i]).data : NULL;
    }
    return OK;
}

Status input_next_block(Input *input, bool *more) {
    if (input->read_text_block) {
        TRY(input->read_text_block(input));
        *more = input->rows_left > 0;
        return OK;
    }
    reader_mark(&input->reader);
    input->is_midway = input->chunk_left > 0;
    TRY(reader_has_more(&input->reader, more));
    if (!*more && input->chunk_left > 0)
        return FAIL_AS(ERROR_INPUT_RAN_OUT, FAIL_INPUT,
                       "input ends %" PRIu64 " rows before the end of its chunk",
                       input->chunk_left);
    if (!*more)
        return OK;
    input->is_midway = true;
    return input->format == FORMAT_NATIVE ? start_native(input) : start_row_binary(input);
}

Slice input_take_column(Input *input, size_t index, size_t rows, Buffer *scratch) {
    InputColumn *column = &input->columns[index];
    if (column->native) {
        scratch->size = 0;
        for (size_t row = 0; row < rows; row++)
            column_take_row(column->native, scratch);
        return buffer_slice(scratch);
    }
    Cursor start = column->at;
    if (column->type->width) {
        column->at += rows * column->type->width;
    } else if (input->format == FORMAT_NATIVE && rows == input->rows_left) {
        Slice all = column_flat_values(input->block.columns[index]);
        column->at = all.data + all.size;
    } else {
        for (size_t row = 0; row < rows; row++)
            value_take(&column->at, column->type);
    }
    return (Slice){start, (size_t)(column->at - start)};
}

void input_trim(Input *input) {
    if (input->format == FORMAT_NATIVE)
        input->named = NULL;
    native_block_free(&input->block);
    reader_mark(&input->reader);
    reader_trim(&input->reader);
    for (size_t i = 0; i < input->count; i++)
        buffer_free(&input->columns[i].scratch);
}
