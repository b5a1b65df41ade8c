#include "chudf/stream/rows.h"

#include "chudf/base/cursor.h"
#include "chudf/base/limits.h"
#include "chudf/format/header.h"
#include "chudf/format/native.h"

#include <inttypes.h>

#define COLUMN "Data"

enum { FLUSH_SIZE = 256 * 1024, SHORT_LINE = 16 };

typedef struct Feed {
    Reader *reader;
    LineSink *sink;
    uint64_t rows;
} Feed;

/* Where the first newline is among SHORT_LINE bytes, else SHORT_LINE. On short lines, the calls to
 * memchr and memcpy would cost more than all the rest. */
static ALWAYS_INLINE size_t find_near_newline(const uint8_t *bytes) {
    const uint64_t ones = 0x0101010101010101;
    for (size_t at = 0; at < SHORT_LINE; at += 8) {
        uint64_t word = load_unsigned(bytes + at, 8) ^ ones * '\n';
        uint64_t zero_bytes = (word - ones) & ~word & ones << 7;
        if (zero_bytes)
            return at + (size_t)__builtin_ctzll(zero_bytes) / 8;
    }
    return SHORT_LINE;
}

/* Memory can be read up to `end`. */
static ALWAYS_INLINE Status put_line(Feed *feed, Slice row, const uint8_t *end) {
    Buffer *lines = &feed->sink->lines;
    bool is_short = row.size <= SHORT_LINE && end - row.data >= SHORT_LINE;
    if (is_short ? find_near_newline(row.data) < row.size
                 : memchr(row.data, '\n', row.size) != NULL)
        return FAIL(FAIL_INPUT, "the value holds a newline, so it cannot be one line");
    uint8_t *line = buffer_reserve(lines, row.size + SHORT_LINE);
    lines->size += row.size + 1;
    if (is_short)
        memcpy(line, row.data, SHORT_LINE);
    else
        memcpy(line, row.data, row.size);
    line[row.size] = '\n';
    feed->rows++;
    return lines->size < FLUSH_SIZE ? OK : feed->sink->flush(feed->sink);
}

static Status check_type(const Type *type) {
    if (type_without_dictionary(type)->kind != TYPE_STRING)
        return FAIL(FAIL_INPUT, "the input is %s, not String; select CAST(... AS String)",
                    type->name);
    return OK;
}

static Status read_header(Reader *reader, Format format) {
    FieldList fields = {0};
    Status status = header_read(reader, format, 1, &fields);
    if (status == OK && fields.items[0].type)
        status = check_type(fields.items[0].type);
    field_list_free(&fields);
    return status;
}

static Status read_row_binary(Feed *feed, Format format) {
    Reader *reader = feed->reader;
    bool more;
    TRY(reader_has_more(reader, &more));
    if (more && format_has_leading_header(format))
        TRY(read_header(reader, format));
    for (;;) {
        Slice row;
        reader_mark(reader);
        TRY(reader_has_more(reader, &more));
        if (!more)
            return OK;
        TRY(reader_string(reader, &row));
        TRY(put_line(feed, row, reader->end));
    }
}

static Status put_block(Feed *feed, const NativeBlock *block, Buffer *scratch) {
    TRY(header_check_count(block->fields.count, 1));
    TRY(check_type(block->fields.items[0].type));
    if (column_type_is_flat(block->fields.items[0].type)) {
        Cursor at = column_flat_values(block->columns[0]).data;
        for (size_t row = 0; row < block->rows; row++)
            TRY(put_line(feed, cursor_string(&at), feed->reader->end));
        return OK;
    }
    for (size_t row = 0; row < block->rows; row++) {
        scratch->size = 0;
        column_take_row(block->columns[0], scratch);
        Cursor at = scratch->data;
        TRY(put_line(feed, cursor_string(&at), scratch->data + scratch->size));
    }
    return OK;
}

static Status read_blocks(Feed *feed, NativeBlock *block, Buffer *scratch) {
    for (;;) {
        bool more;
        reader_mark(feed->reader);
        TRY(reader_has_more(feed->reader, &more));
        if (!more)
            return OK;
        TRY(native_block_read(feed->reader, false, block));
        TRY(put_block(feed, block, scratch));
    }
}

Status rows_read_as_lines(Reader *reader, Format format, LineSink *sink) {
    Feed feed = {reader, sink, 0};
    NativeBlock block = {0};
    Buffer scratch = {0};
    Status status = format == FORMAT_NATIVE ? read_blocks(&feed, &block, &scratch)
                                            : read_row_binary(&feed, format);
    native_block_free(&block);
    buffer_free(&scratch);
    if (status == FAIL_INPUT && reader->ended)
        error_prepend("row %" PRIu64 ", byte %" PRIu64 ": ", feed.rows + 1,
                      reader_offset(reader) + reader_available(reader));
    else if (status == FAIL_INPUT)
        error_prepend("row %" PRIu64 ": ", feed.rows + 1);
    return status;
}

static Status refuse_long_line(void) {
    return FAIL(FAIL_FUNCTION, "a line of the output is over the limit of 1 GiB");
}

/* Returns the first line that it leaves. */
static const uint8_t *split_short_lines(RowWriter *writer, const uint8_t *line,
                                        const uint8_t *end) {
    uint8_t *start = buffer_reserve(writer->output.values, (size_t)(end - line)), *to = start;
    size_t rows = 0;
    for (size_t size; end - line > SHORT_LINE && (size = find_near_newline(line)) < SHORT_LINE;
         rows++) {
        *to = (uint8_t)size;
        memcpy(to + 1, line, SHORT_LINE);
        to += size + 1;
        line += size + 1;
    }
    writer->output.values->size += (size_t)(to - start);
    output_commit(&writer->output, rows);
    return line;
}

Status row_writer_split(RowWriter *writer, bool last) {
    Buffer *text = &writer->text;
    if (last && text->size > 0)
        buffer_put_byte(text, '\n');
    if (text->size == 0)
        return OK;
    const uint8_t *line = text->data, *end = line + text->size;
    const uint8_t *at = line + writer->scanned;
    while ((at = memchr(at, '\n', (size_t)(end - at)))) {
        size_t size = (size_t)(at - line);
        if (UNLIKELY(size > MAX_VALUE_BYTES))
            return refuse_long_line();
        buffer_put_string(writer->output.values, (Slice){line, size});
        output_commit(&writer->output, 1);
        line = at = size < SHORT_LINE ? split_short_lines(writer, at + 1, end) : at + 1;
    }
    writer->scanned = text->size = (size_t)(end - line);
    if (line != text->data)
        memmove(text->data, line, text->size);
    return text->size > MAX_VALUE_BYTES ? refuse_long_line() : OK;
}

void row_writer_open(RowWriter *writer, Format format) {
    *writer = (RowWriter){.column = {COLUMN, type_named(slice_of("String"))}};
    output_open(&writer->output, format, wire_of(format), &writer->column, 1);
    output_put_header(&writer->output);
}

void row_writer_close(RowWriter *writer) {
    buffer_free(&writer->text);
    output_close(&writer->output);
}
