#include "chudf/format/native.h"

#include "chudf/base/memory.h"
#include "chudf/format/header.h"

#include <stdlib.h>

/* A BlockInfo (field 1, no overflows, field 2, bucket -1) reads as an empty block's first name. */
static bool is_block_info(uint64_t columns, uint64_t rows, Slice name) {
    return columns == 1 && rows == 0 && slice_is(name, "\xFF\xFF");
}

static Status read_column(Reader *reader, bool align, size_t rows, NativeBlock *block,
                          bool is_last) {
    Field *field = &block->fields.items[block->fields.count - 1];
    TRY(header_read_type(reader, "output_format_native_encode_types_in_binary_format",
                         &field->type));
    /* Offsets take eight bytes each, so an Array's elements are aligned too. */
    bool has_flags = field->type->kind == TYPE_NULLABLE && type_child(field->type, 0)->width;
    if (align && (field->type->width || field->type->kind == TYPE_ARRAY || has_flags) && rows > 0)
        reader_align(reader, has_flags ? rows : 0);
    if (is_last && block->pieces && pieces_suit(&block->fields, rows)) {
        TRY(pieces_open(block->pieces, reader, field->type, rows));
        rows = 0;
    }
    return column_read(reader, field->type, rows, &block->columns[block->fields.count - 1]);
}

Status native_fail_in_column(const Reader *reader, const Field *field, Status status) {
    if (status == FAIL_INPUT && reader->ended)
        status =
            FAIL_AS(ERROR_INPUT_RAN_OUT, status, "input ends inside column %.200s", field->name);
    else if (status == FAIL_INPUT)
        error_prepend("column %.200s: ", field->name);
    if (status == FAIL_INPUT && reader->ended && field->type)
        error_append(" (%.200s)", field->type->name);
    return status;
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
        Status status = read_column(reader, align, rows, block, i + 1 == count);
        TRY(native_fail_in_column(reader, &block->fields.items[i], status));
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
    *block = (NativeBlock){.pieces = block->pieces};
}

static void put_size(Buffer *out, size_t count, size_t rows) {
    buffer_put_leb128(out, count);
    buffer_put_leb128(out, rows);
}

static void put_field(Buffer *out, const Field *field) {
    buffer_put_string(out, slice_of(field->name));
    header_put_type(out, field->type);
}

void native_block_write(Buffer *out, const Field *fields, const Slice *values, size_t count,
                        size_t rows) {
    put_size(out, count, rows);
    for (size_t i = 0; i < count; i++) {
        put_field(out, &fields[i]);
        if (rows > 0)
            column_write(out, fields[i].type, values[i], rows);
    }
}

void native_block_write_views(Buffer *out, const Field *fields, const ColumnView *views,
                              size_t count) {
    put_size(out, count, views[0].rows);
    for (size_t i = 0; i < count; i++) {
        put_field(out, &fields[i]);
        column_write_view(out, fields[i].type, &views[i]);
    }
}
