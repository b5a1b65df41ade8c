/* Between the rows of `chudf stream` and the lines of its program. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/base/reader.h"
#include "chudf/format/output.h"

typedef struct LineSink {
    Buffer lines;
    /* Runs when `lines` has grown large, and empties it. */
    Status (*flush)(struct LineSink *self);
} LineSink;

/* Turns all of the input into lines. */
MUST_USE Status rows_read_as_lines(Reader *reader, Format format, LineSink *sink);

typedef struct RowWriter {
    Buffer text;    /* The caller appends here. Between calls it is an unfinished line. */
    size_t scanned; /* So much of `text` is known to hold no newline. */
    Field column;
    Output output;
} RowWriter;

void row_writer_open(RowWriter *writer, Format format);
void row_writer_close(RowWriter *writer);

/* Makes rows of the finished lines in `text`, and of all of it if it is the `last`. */
MUST_USE Status row_writer_split(RowWriter *writer, bool last);
