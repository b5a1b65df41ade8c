/* The text formats, which chudf._text turns into RowBinary columns and back. */
#pragma once

#include "chudf/runtime/python.h"

#include "chudf/format/wire.h"

extern const Wire TEXT_WIRE;

static inline const Wire *wire_of(Format format) {
    return format_is_text(format) ? &TEXT_WIRE : binary_wire(format);
}

/* Makes a reader and a writer for whichever of the two is text. `io` takes the place of the module
 * chudf._text, unless it is NULL. `stays_open` tells that ClickHouse may read up to the last row
 * and find no end of the output after it. */
MUST_USE Status text_wire_open(PyObject *io, const Input *input, const Output *output,
                               bool stays_open);
void text_wire_close(void);
