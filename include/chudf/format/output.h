/* Collects results as RowBinary values or as views, and has its format write the whole rows among
 * them. A row that was not committed is never written. */
#pragma once

#include "chudf/format/wire.h"
#include "chudf/types/type.h"

struct Output {
    Format format;
    const Wire *wire;
    const Field *fields;
    size_t count;
    Buffer *values; /* Column i goes to values[i * stride]. */
    size_t stride;  /* 0 in RowBinary, where the columns take turns in one buffer. */
    size_t buffer_count;
    size_t *committed;     /* The size of each buffer's whole rows. */
    size_t rows;           /* Committed, and still in `values`. */
    uint64_t earlier_rows; /* All that came before those. */
    Buffer encoded;        /* Bytes of the wire that are yet to be taken. */
    bool has_header;
    bool stays_open;        /* ClickHouse may read up to the last row, and find no end after it. */
    bool is_format_assumed; /* Nothing named it, so the reader may expect another. */
};

void output_open(Output *output, Format format, const Wire *wire, const Field *fields,
                 size_t count);

/* Also takes a zeroed Output. */
void output_close(Output *output);

/* Adds the format's leading header, if it has one. */
void output_put_header(Output *output);

static inline void output_commit(Output *output, size_t rows) {
    output->committed[0] = output->values[0].size;
    for (size_t i = 1; i < output->buffer_count; i++)
        output->committed[i] = output->values[i].size;
    output->rows += rows;
}

void output_roll_back(Output *output);

/* Adds and commits every row of a view of each column. */
void output_put_views(Output *output, const ColumnView *views);

static inline bool output_is_empty(const Output *output) {
    return !output->rows && !output->committed[0] && !output->encoded.size;
}

/* The bytes of the whole rows, which last until the next change. After a failure, those of the rows
 * before it. */
MUST_USE Status output_take(Output *output, Slice *bytes);

/* For a format that has encoded the rows in `values`. */
void output_forget_rows(Output *output);

/* After a crash: copies what is unwritten, so that the damaged heap is not asked to grow it. */
void output_leave_heap(Output *output);

void output_trim(Output *output);
