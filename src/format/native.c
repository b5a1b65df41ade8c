#include "chudf/format/native.h"

#include "chudf/base/memory.h"
#include "chudf/base/scanner.h"
#include "chudf/format/header.h"

#include <stdlib.h>

/* A BlockInfo (field 1, no overflows, field 2, bucket -1) reads as an empty block's first name. */
static bool is_block_info(uint64_t columns, uint64_t rows, Slice name) {
    return columns == 1 && rows == 0 && slice_is(name, "\xFF\xFF");
}

static Status read_column(Reader *reader, bool align, size_t rows, Field *field, Column **column) {
    TRY(header_read_type(reader, "output_format_native_encode_types_in_binary_format",
                         &field->type));
    /* Offsets take eight bytes each, so an Array's elements are aligned too. */
    if (align && (field->type->width || field->type->kind == TYPE_ARRAY) && rows > 0)
        reader_align(reader);
    return column_read(reader, field->type, rows, column);
}

static Status read_columns(Reader *reader, bool align, NativeBlock *block) {
    uint64_t count, rows;
    TRY(reader_leb128(reader, &count));
    TRY(reader_leb128(reader, &rows));
    if (count == 0 && rows > 0)
        return FAIL(FAIL_INPUT, "a block has rows but no columns");
    for (size_t i = 0; i < count; i++) {
        Slice name;
        TRY(reader_string(reader, &name));
        if (is_block_info(count, rows, name))
            return FAIL(FAIL_INPUT,
                        "the HTTP client sets client_protocol_version, which changes the Native "
                        "format; leave it out, or use the format RowBinaryWithNamesAndTypes");
        if ((i & (i - 1)) == 0)
            block->columns = reallocate(block->columns, (i * 2 + 1) * sizeof(Column *));
        block->columns[i] = NULL;
        field_list_add(&block->fields, slice_copy(name), NULL);
        Field *field = &block->fields.items[i];
        Status status = read_column(reader, align, rows, field, &block->columns[i]);
        if (status == FAIL_INPUT && reader->ended)
            status = FAIL_AS(ERROR_INPUT_RAN_OUT, status, "input ends inside column %.200s",
                             field->name);
        else if (status == FAIL_INPUT)
            error_prepend("column %.200s: ", field->name);
        if (status == FAIL_INPUT && reader->ended && field->type)
            error_append(" (%.200s)", field->type->name);
        TRY(status);
    }
    block->rows = rows;
    return OK;
}

Status native_block_read(Reader *reader, bool align, NativeBlock *block) {
    native_block_free(block);
    reader_mark(reader);
    Status status = read_columns(reader, align, block);
    if (status != OK) {
        native_block_free(block);
        return status;
    }
    for (size_t i = 0; i < block->fields.count; i++)
        column_start(block->columns[i], reader->mark);
    return OK;
}

void native_block_free(NativeBlock *block) {
    for (size_t i = 0; i < block->fields.count; i++)
        column_free(block->columns[i]);
    free(block->columns);
    field_list_free(&block->fields);
    *block = (NativeBlock){0};
}

void native_block_write(Buffer *out, const Field *fields, const Slice *values, size_t count,
                        size_t rows) {
    buffer_put_leb128(out, count);
    buffer_put_leb128(out, rows);
    for (size_t i = 0; i < count; i++) {
        buffer_put_string(out, slice_of(fields[i].name));
        buffer_put_string(out, slice_of(fields[i].type->name));
        if (rows > 0)
            column_write(out, fields[i].type, values[i], rows);
    }
}

/* ClickHouse shows an unknown aggregate function's name whole, whereas a syntax error is cut at a
 * quote or after 160 bytes. The last space keeps the message from ending in a suffix such as -If.
 */
void native_block_write_failure(Buffer *out, const char *column, const char *message) {
    enum { KEPT_END = 490 }; /* The name may have 1,000 bytes. */
    size_t size = strlen(message);
    char *name = size > (size_t)2 * KEPT_END ? text_format("chudf: %.*s ... %s ", KEPT_END, message,
                                                           message + size - KEPT_END)
                                             : text_format("chudf: %s ", message);
    Buffer type = {0};
    buffer_put_text(&type, "AggregateFunction(");
    put_quoted(&type, slice_of(name), '`');
    buffer_put_byte(&type, ')');
    buffer_put_leb128(out, 1);
    buffer_put_leb128(out, 1);
    buffer_put_string(out, slice_of(column));
    buffer_put_string(out, buffer_slice(&type));
    buffer_free(&type);
    free(name);
}
