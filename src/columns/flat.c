/* Fixed-width values and Strings, which lie end to end as in RowBinary. */
#include "chudf/columns/family.h"
#include "chudf/types/layout.h"

size_t strings_skip_arrived(Reader *reader, size_t most) {
    Cursor at = reader->at;
    size_t rows = 0;
    for (; rows < most && reader->end - at > 0x80 && *at < 0x80; rows++)
        at += *at + 1;
    reader->at = at;
    return rows;
}

static Status read_strings(Reader *reader, size_t rows) {
    while (rows > 0) {
        rows -= strings_skip_arrived(reader, rows);
        if (rows > 0) {
            Slice text;
            TRY(reader_string(reader, &text));
            rows--;
        }
    }
    return OK;
}

static Status read_data(Reading *reading, Column *column, size_t rows) {
    if (column->type->width)
        return column_read_items(reading, column, rows, column->type->width);
    column->position = reader_since_mark(reading->reader);
    TRY(read_strings(reading->reader, rows));
    column->size = reader_since_mark(reading->reader) - column->position;
    return OK;
}

static void take(Column *column, Buffer *out) {
    buffer_put_slice(out, value_take(&column->at, column->type));
}

static void skip(Column *column, Extent *extent) {
    extent->bytes += value_take(&column->at, column->type).size;
}

static void write_column(Writing *writing, const Type *type, Slice values, size_t rows) {
    (void)type, (void)rows;
    buffer_put_slice(writing->data, values);
}

const Family FLAT_FAMILY = {NULL, read_data, take, skip, write_column};
