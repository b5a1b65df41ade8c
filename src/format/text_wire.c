/* The Wire of the text formats, and how it writes. text_input.c reads. */
#include "chudf/base/memory.h"
#include "chudf/format/breaks.h"
#include "chudf/format/output.h"
#include "chudf/format/text_input.h"

#include <stdlib.h>

/* What stands before each value and after the last, each as a wire string. */
static Buffer make_punctuation(const Output *output, const RowLayout *layout) {
    Buffer all = {0};
    for (size_t i = 0; i <= output->count; i++) {
        size_t start = buffer_begin_count(&all);
        bool is_end = i == output->count;
        uint8_t byte = is_end ? layout->closing : i ? layout->separator : layout->opening;
        if (byte)
            buffer_put_byte(&all, byte);
        if (is_end) {
            /* After LF, ClickHouse looks for a CR before it takes a row of CSV. */
            buffer_put_text(&all, output->stays_open && layout->style == STYLE_CSV ? "\r\n" : "\n");
        } else if (layout_has_keys(layout)) {
            put_json_key(&all, slice_of(output->fields[i].name));
        }
        buffer_end_count(&all, start, all.size - start - 1);
    }
    return all;
}

static ALWAYS_INLINE void put_punctuation(Buffer *out, Cursor *at) {
    Slice text = cursor_string(at);
    if (text.size == 1)
        buffer_put_byte(out, *text.data);
    else if (text.size)
        buffer_put_slice(out, text);
}

/* ClickHouse reads one name for a Tuple even in CSV, where it writes several. */
static void put_header_line(Output *output, const RowLayout *layout, bool has_types) {
    Buffer punctuation = make_punctuation(output, layout), *out = &output->encoded;
    Cursor at = punctuation.data;
    for (size_t i = 0; i < output->count; i++) {
        put_punctuation(out, &at);
        const Field *field = &output->fields[i];
        /* A name that TabSeparatedRaw cannot hold makes a header that ClickHouse refuses. */
        __attribute__((unused)) Status status = text_write_string(
            slice_of(has_types ? field->type->name : field->name), layout->style, out);
    }
    put_punctuation(out, &at);
    buffer_free(&punctuation);
}

static void put_header(Output *output) {
    for (unsigned line = 0; line < format_header(output->format); line++) {
        /* A worker that fails before it knows its columns owes one too. Every syntax reads this. */
        if (output->count == 0)
            buffer_put_text(&output->encoded, "[\"\"]\n");
        else
            put_header_line(output, &text_syntax_of(output->format)->layout, line > 0);
    }
}

typedef struct TakenColumn {
    Buffer values;
    Cursor at;
    const Type *type;
} TakenColumn;

/* Returns how many rows have a text form. */
static size_t write_rows(TakenColumn *columns, size_t count, size_t rows, Cursor punctuation,
                         TextStyle style, Buffer *out) {
    for (size_t row = 0; row < rows; row++) {
        size_t start = out->size;
        Cursor at = punctuation;
        for (TakenColumn *column = columns; column < columns + count; column++) {
            put_punctuation(out, &at);
            if (UNLIKELY(text_write(column->type, &column->at, style, out) != OK)) {
                out->size = start;
                return row;
            }
        }
        put_punctuation(out, &at);
    }
    return rows;
}

Status text_output_write(Output *output, const RowLayout *layout, Slice *bytes) {
    uint64_t rows_before = output->earlier_rows;
    size_t rows = output->rows, count = output->count;
    /* The zone database may let other threads run, and one of them may add rows meanwhile. */
    TakenColumn *columns = NEW(TakenColumn, count);
    for (size_t i = 0; i < count; i++) {
        Buffer *values = &output->values[i];
        columns[i] = (TakenColumn){*values, buffer_slice(values).data, output->fields[i].type};
        *values = (Buffer){0};
    }
    output_forget_rows(output);
    Buffer punctuation = make_punctuation(output, layout);
    size_t written =
        write_rows(columns, count, rows, punctuation.data, layout->style, &output->encoded);
    buffer_free(&punctuation);
    for (size_t i = 0; i < count; i++) {
        columns[i].values.size = 0;
        if (output->values[i].data)
            buffer_free(&columns[i].values);
        else
            output->values[i] = columns[i].values;
    }
    free(columns);
    *bytes = buffer_slice(&output->encoded);
    if (written == rows)
        return OK;
    error_prepend("result: ");
    error_set_rows(rows_before + written + 1, 0);
    return FAIL_FUNCTION;
}

static Status write_lines(Output *output, Slice *bytes) {
    return text_output_write(output, &text_syntax_of(output->format)->layout, bytes);
}

static void put_break(const Output *output, const char *message, Buffer *out) {
    break_with_lines(out, output->has_header ? HEADER_NONE : format_header(output->format),
                     message);
}

const Wire TEXT_WIRE = {
    .is_columnar = true,
    .next_block = text_input_next_block,
    .put_header = put_header,
    .write = write_lines,
    .put_break = put_break,
};
