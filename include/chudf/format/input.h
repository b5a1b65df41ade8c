/* The input of any format, as blocks of rows of validated RowBinary values.
 * Failures are FAIL_INPUT, unless the reader's source fails otherwise. */
#pragma once

#include "chudf/columns/builder.h"
#include "chudf/format/native.h"
#include "chudf/format/wire.h"
#include "chudf/types/layout.h"

typedef struct InputColumn {
    const Type *type; /* On the wire: the header's, or else the declared one. */
    Cursor at;        /* Of a column whose values lie end to end. */
    Column *native;   /* Of any other column. */
    Buffer scratch;   /* One value of `native`, or all that were read from text. */
    size_t start;     /* In RowBinary, from the reader's mark. */
} InputColumn;

struct Input {
    Reader reader;
    Format format;
    const Wire *wire;
    bool chunk_header;
    bool repeats_header; /* The format's own header comes with each chunk, not just the first. */
    bool align;          /* As in native_block_read. */
    const Field *declared;
    size_t count;

    InputColumn *columns;
    FieldList header; /* Of RowBinaryWithNames and RowBinaryWithNamesAndTypes. */
    TextInput *text;
    NativeBlock block;
    NativePieces pieces;
    ColumnView *views; /* Of `block`, made on first use. */
    bool has_views;
    const Field *named;  /* The columns as the last header names them, or NULL. */
    Slice *values;       /* The current row, until the next one is taken. */
    uint64_t row;        /* The number of the current row, from 1. */
    uint64_t rows_left;  /* In the block. */
    uint64_t chunk_left; /* Rows that the chunk header promised for later blocks. */
    size_t row_width;    /* RowBinary: the size of every row, or 0 if they differ. */
    bool is_columnar;
    bool is_counted;        /* Otherwise a block is just the rows that have arrived. */
    bool holds_part_of_row; /* Text: the reader has input that no block has taken. */
    bool is_midway;         /* More bytes are owed, so a long silence is a fault. */
};

void input_open(Input *input, Source *source, Format format, const Wire *wire,
                const Field *declared, size_t count);

/* For a reader that takes no views: lets a block be one that has partly arrived. */
static inline void input_allow_pieces(Input *input) { input->block.pieces = &input->pieces; }

/* Gives back memory. Call it only between blocks. */
void input_trim(Input *input);

static inline bool input_has_ended_chunk(const Input *input) {
    return input->chunk_header && !input->chunk_left && !input->rows_left &&
           !input->pieces.rows_owed;
}

/* Whether the rows of a block can be seen in place. Take them either so or one by one. */
static inline bool input_offers_views(const Input *input) { return input->wire == &NATIVE_WIRE; }

/* Takes the next `rows` rows, which start at `*first` in each of the views. */
const ColumnView *input_take_views(Input *input, size_t rows, size_t *first);

/* Where there are no views: appends at least one row and at most `most` to a builder for each
 * column. It waits for the first row only. */
MUST_USE Status input_gather(Input *input, size_t most, ColumnBuilder *builders);

/* For a binary format's next_block: waits for the block's first byte. */
MUST_USE Status input_await_block(Input *input, bool *more);

/* Sets `row_width`, after a change of the wire types. */
void input_measure_rows(Input *input);

static inline void input_advance(Input *input, size_t rows) {
    input->row += rows;
    input->rows_left -= rows;
}

static inline void input_end_uncounted_block(Input *input) {
    if (!input->is_counted && UNLIKELY(reader_available(&input->reader) == 0))
        input->rows_left = 0;
}

COLD MUST_USE Status input_fail_in_argument(Input *input, size_t index, Status status);

static ALWAYS_INLINE Slice input_take_value(InputColumn *column) {
    if (LIKELY(!column->native))
        return value_take(&column->at, column->type);
    column->scratch.size = 0;
    column_take_row(column->native, &column->scratch);
    return buffer_slice(&column->scratch);
}

static ALWAYS_INLINE MUST_USE Status input_check_row(Input *input, size_t count) {
    Reader *reader = &input->reader;
    reader_mark(reader);
    if (input->row_width && LIKELY(reader_available(reader) >= input->row_width)) {
        for (size_t i = 0; i < count; i++) {
            size_t width = input->columns[i].type->width;
            input->values[i] = (Slice){cursor_take(&reader->at, width), width};
        }
        return OK;
    }
    for (size_t i = 0; i < count; i++) {
        size_t start = input->columns[i].start = reader_since_mark(reader);
        Status status = value_check(reader, input->columns[i].type);
        if (UNLIKELY(status != OK))
            return input_fail_in_argument(input, i, status);
        input->values[i].size = reader_since_mark(reader) - start;
    }
    for (size_t i = 0; i < count; i++)
        input->values[i].data = reader->mark + input->columns[i].start;
    return OK;
}

/* For callers that know `input->count` at compile time. */
static ALWAYS_INLINE MUST_USE Status input_take_row_of(Input *input, size_t count) {
    input_advance(input, 1);
    if (input->is_columnar) {
        for (size_t i = 0; i < count; i++)
            input->values[i] = input_take_value(&input->columns[i]);
        return OK;
    }
    TRY(input_check_row(input, count));
    input_end_uncounted_block(input);
    return OK;
}

/* Fills `values`. The block must have a row left. After INPUT_PAUSED, the row is still to come. */
static ALWAYS_INLINE MUST_USE Status input_take_row(Input *input) {
    return input_take_row_of(input, input->count);
}
