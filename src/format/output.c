#include "chudf/format/output.h"

#include "chudf/base/memory.h"
#include "chudf/format/header.h"
#include "chudf/format/native.h"
#include "chudf/types/layout.h"

#include <stdlib.h>

void output_open(Output *output, Format format, const Field *fields, size_t count) {
    bool is_columnar = format == FORMAT_NATIVE || format_is_text(format);
    size_t buffer_count = is_columnar && count ? count : 1;
    *output = (Output){.format = format,
                       .fields = fields,
                       .count = count,
                       .values = NEW(Buffer, buffer_count),
                       .stride = is_columnar,
                       .buffer_count = buffer_count,
                       .committed = NEW(size_t, buffer_count)};
}

void output_close(Output *output) {
    for (size_t i = 0; i < output->buffer_count; i++)
        buffer_free(&output->values[i]);
    buffer_free(&output->block);
    free(output->values);
    free(output->committed);
}

void output_put_header(Output *output) {
    output->has_header = true;
    if (format_has_leading_header(output->format)) {
        header_write(output->values, output->format, output->fields, output->count);
        output_commit(output, 0);
    }
}

void output_roll_back(Output *output) {
    for (size_t i = 0; i < output->buffer_count; i++)
        output->values[i].size = output->committed[i];
}

void output_clear(Output *output) {
    for (size_t i = 0; i < output->buffer_count; i++)
        output->values[i].size = output->committed[i] = 0;
    output->rows = 0;
}

static Slice take_block(Output *output) {
    Slice *columns = NEW(Slice, output->count);
    for (size_t i = 0; i < output->count; i++)
        columns[i] = buffer_slice(&output->values[i]);
    output->block.size = 0;
    native_block_write(&output->block, output->fields, columns, output->count, output->rows);
    free(columns);
    return buffer_slice(&output->block);
}

Slice output_take(Output *output, bool even_if_empty) {
    output_roll_back(output);
    bool is_block = output->format == FORMAT_NATIVE && (output->rows || even_if_empty);
    Slice bytes = is_block ? take_block(output) : buffer_slice(output->values);
    output_clear(output);
    return bytes;
}

enum { UNFINISHED_LEB128 = 0x80 };

/* The start of a one-byte value that needs a second byte, or -1. */
static int unfinished_value(const Type *type) {
    switch (type->kind) {
    case TYPE_LOW_CARDINALITY:
        return unfinished_value(type_child(type, 0));
    case TYPE_TUPLE:
        for (size_t i = 0; i < type->child_count; i++)
            if (type_child(type, i)->min_size)
                return unfinished_value(type_child(type, i));
        return -1;
    case TYPE_NULLABLE:
    case TYPE_VARIANT:
        return type_child(type, 0)->min_size ? 0 : -1;
    default:
        return type->width ? -1 : UNFINISHED_LEB128;
    }
}

/* For unknown columns. 0xFF is NULL, part of a fixed-width value, or a length that is too large.
 * No row's width divides a prime, and the last byte promises a value if it is a NULL flag. */
static void put_unreadable_rows(Buffer *out) {
    enum { PRIME = 251 };
    memset(buffer_extend(out, PRIME - 1), 0xFF, PRIME - 1);
    buffer_put_byte(out, 0);
}

static void put_torn_row(Buffer *out, const Field *fields, size_t count) {
    for (size_t i = 0; i < count; i++)
        value_put_default(out, fields[i].type);
    if (out->size > 1) {
        out->size--;
        return;
    }
    int byte = unfinished_value(fields[0].type);
    out->size = 0;
    if (byte >= 0)
        buffer_put_byte(out, (uint8_t)byte);
}

Slice output_break(Output *output, const char *message) {
    output->block.size = 0;
    if (output->format == FORMAT_NATIVE)
        native_block_write_failure(&output->block,
                                   output->count ? output->fields[0].name : "result", message);
    else if (format_is_text(output->format))
        buffer_put_text(&output->block, "{\\"); /* Unfinished in either text format. */
    else if (output->count)
        put_torn_row(&output->block, output->fields, output->count);
    else
        put_unreadable_rows(&output->block);
    return buffer_slice(&output->block);
}

void output_trim(Output *output) {
    for (size_t i = 0; i < output->buffer_count; i++)
        buffer_trim(&output->values[i]);
    buffer_free(&output->block);
}
