/* The one interface of every format: the next block, writing, and breaking a stream. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/base/error.h"
#include "chudf/columns/view.h"
#include "chudf/types/format.h"

typedef struct Input Input;
typedef struct Output Output;
typedef struct TextInput TextInput;

typedef struct Wire {
    /* Whether each column's values lie apart. Otherwise the columns take turns, as in RowBinary. */
    bool is_columnar;

    /* Waits for the next block, which may be empty, and sets `rows_left`. */
    Status (*next_block)(Input *input, bool *more);

    /* Optional. Adds what leads an answer. */
    void (*put_header)(Output *output);

    /* Optional. Appends rows to `output->encoded` straight from a view of each column. */
    void (*put_views)(Output *output, const ColumnView *views);

    /* Gives the bytes of all committed rows, and forgets the rows. After a failure, it gives the
     * bytes of the rows before it. */
    Status (*write)(Output *output, Slice *bytes);

    /* Optional. Appends bytes that hold no row. */
    void (*put_no_rows)(const Output *output, Buffer *out);

    /* Appends bytes after which ClickHouse fails the query, showing the message if it can, or none
     * if the types allow none. The output's columns may be unknown. */
    void (*put_break)(const Output *output, const char *message, Buffer *out);
} Wire;

extern const Wire ROW_BINARY_WIRE, NATIVE_WIRE, TEXT_WIRE;

static inline const Wire *wire_of(Format format) {
    return format_is_text(format)    ? &TEXT_WIRE
           : format == FORMAT_NATIVE ? &NATIVE_WIRE
                                     : &ROW_BINARY_WIRE;
}
