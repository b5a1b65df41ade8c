/* A Decimal from another number, or from text. A float stands for its shortest digits, as 0.1 does
 * in SQL. */
#pragma once

#include "chudf/base/cursor.h"
#include "chudf/base/decimal.h"
#include "chudf/types/type.h"

bool exact_decimal_takes(const Type *from);

/* Takes one value of the type `from`, and writes `to->width` bytes if it fits. */
DecimalFit exact_decimal(const Type *from, Cursor *at, const Type *to, uint8_t *bytes);
