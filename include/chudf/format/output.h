/* Collects results as RowBinary values, and turns the whole rows among them into any binary
 * format. A row that was not committed is never written. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/types/format.h"
#include "chudf/types/type.h"

typedef struct Output {
    Format format;
    const Field *fields;
    size_t count;
    Buffer *values; /* Column i goes to values[i * stride]. */
    size_t stride;  /* 0 in RowBinary, where the columns take turns in one buffer. */
    size_t buffer_count;
    size_t *committed; /* The size of each buffer's whole rows. */
    size_t rows;
    bool has_header;
    Buffer block;
} Output;

void output_open(Output *output, Format format, const Field *fields, size_t count);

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

/* Forgets every row. */
void output_clear(Output *output);

/* The bytes of the whole rows, which last until the next change. Binary formats only.
 * With `even_if_empty`, Native gives a block without rows, which shows that we are alive. */
Slice output_take(Output *output, bool even_if_empty);

/* Bytes after which ClickHouse fails the query, or none if the format and the types allow none.
 * The columns may be unknown. */
Slice output_break(Output *output, const char *message);

void output_trim(Output *output);
