/* Between the rows of `chudf stream` and the lines of its program. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/base/reader.h"
#include "chudf/types/format.h"

typedef struct LineSink {
    Buffer lines;
    /* Runs when `lines` has grown large, and empties it. */
    Status (*flush)(struct LineSink *self);
} LineSink;

/* Turns all of the input into lines. */
MUST_USE Status rows_read_as_lines(Reader *reader, Format format, LineSink *sink);

/* Start from one that is zeroed but for `format`. */
typedef struct RowWriter {
    Format format;
    Buffer text;    /* The caller appends here. Between calls it is an unfinished line. */
    size_t scanned; /* So much of `text` is known to hold no newline. */
    Buffer values;  /* Rows that wait to be encoded. */
    size_t rows;
    bool has_header;
} RowWriter;

/* Makes rows of the finished lines in `text`, and of all of it if it is the `last`. */
MUST_USE Status row_writer_split(RowWriter *writer, bool last);

/* Appends the waiting rows. With none, Native gets an empty block. */
void row_writer_encode(RowWriter *writer, Buffer *out);

/* Appends the waiting rows, and then bytes that ClickHouse cannot take for the end of a result. */
void row_writer_break(RowWriter *writer, const char *message, Buffer *out);

void row_writer_free(RowWriter *writer);
