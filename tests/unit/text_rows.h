/* Reads and writes whole inputs in a text format, for unit tests and fuzz targets. */
#pragma once

#include "pieces.h"

#include "chudf/format/output.h"
#include "chudf/format/text_input.h"

#include <stdlib.h>

typedef struct TextCase {
    Format format;
    FieldList fields;
    bool chunk_header;
    bool is_file;
    bool is_from_clickhouse;
} TextCase;

static inline bool always(void) { return true; }

/* Appends the rows as RowBinary. Pieces of one byte keep every row off the fast path. */
static inline Status read_text_rows(const TextCase *test, Slice text, size_t piece, Buffer *rows,
                                    size_t *count) {
    Pieces pieces = pieces_of(text, piece);
    Input input;
    input_open(&input, &pieces.source, test->format, &TEXT_WIRE, test->fields.items,
               test->fields.count);
    input.chunk_header = input.repeats_header = test->chunk_header;
    text_input_open(&input, (TextOrigin){test->is_file, test->is_from_clickhouse ? always : NULL});
    Status status;
    bool more;
    while ((status = TEXT_WIRE.next_block(&input, &more)) == OK && more) {
        for (; input.rows_left > 0; input_advance(&input, 1))
            for (size_t i = 0; i < input.count; i++)
                buffer_put_slice(rows, input_take_value(&input.columns[i]));
    }
    *count = input.row;
    text_input_close(&input);
    input_trim(&input);
    reader_free(&input.reader);
    free(input.columns);
    free(input.values);
    free(input.views);
    return status;
}

static inline Status write_text_rows(const TextCase *test, Cursor rows, size_t count,
                                     Buffer *text) {
    Output output;
    output_open(&output, test->format, &TEXT_WIRE, test->fields.items, test->fields.count);
    output_put_header(&output);
    for (size_t row = 0; row < count; row++)
        for (size_t i = 0; i < output.count; i++)
            buffer_put_slice(&output.values[i], value_take(&rows, output.fields[i].type));
    output_commit(&output, count);
    Slice bytes;
    Status status = output_take(&output, &bytes);
    buffer_put_slice(text, bytes);
    output_close(&output);
    return status;
}
