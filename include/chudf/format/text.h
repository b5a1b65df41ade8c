/* The text formats. TEXT_WIRE turns their lines into RowBinary columns, and back. */
#pragma once

#include "chudf/format/wire.h"
#include "chudf/text/write.h"

/* Files, unlike ClickHouse, have byte order marks and CRLF, and must name columns rightly. */
typedef struct TextOrigin {
    bool is_file; /* ClickHouse writes to a pipe. */
    /* Of a pipe. It may be slow, so it is asked once, and only if the answer matters. */
    bool (*may_be_clickhouse)(void);
} TextOrigin;

/* Call it once the Input's other fields are set. */
void text_input_open(Input *input, TextOrigin origin);

/* Also takes an Input of another format. */
void text_input_close(Input *input);

/* How values stand in a line. An opening or closing of 0 is none. */
typedef struct RowLayout {
    TextStyle style;
    uint8_t opening;
    uint8_t separator;
    uint8_t closing;
} RowLayout;

static inline bool layout_has_keys(const RowLayout *layout) { return layout->opening == '{'; }

/* A Wire's `write`, for any layout. */
MUST_USE Status text_output_write(Output *output, const RowLayout *layout, Slice *bytes);
