/* `chudf call` is the worker itself, with literals in the place of a format. */
#pragma once

#include "chudf/format/wire.h"
#include "chudf/types/construct.h"

extern const Wire CALL_WIRE;

/* Makes the input's only row, from the names in `literals`. */
MUST_USE Status call_wire_read(Input *input, const FieldList *literals);
