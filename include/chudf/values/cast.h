/* Exact conversions from the type in a header to the declared one, RowBinary to RowBinary. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/base/cursor.h"
#include "chudf/types/type.h"

typedef struct Cast Cast;

/* Stores NULL where the bytes need no change. Failures of both functions are FAIL_INPUT. */
MUST_USE Status cast_new(const Type *wire, const Type *declared, Cast **cast);
void cast_free(Cast *cast);

MUST_USE Status cast_value(Cast *cast, Cursor *at, Buffer *out);
