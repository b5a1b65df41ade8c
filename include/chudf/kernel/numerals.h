/* Numbers as text, in both directions. */
#pragma once

#include "chudf/kernel/floats.h"
#include "chudf/kernel/text.h"

/* These are false where Python raises ValueError. */
EXPORTED bool rt_parse_int(Str text, int64_t base, Wide *value);
EXPORTED bool rt_parse_float(Str text, double *value);

/* `base` is 2, 8, 10 or 16. */
EXPORTED Str rt_int_to_str(Wide value, int base);
EXPORTED Str rt_float_to_str(double value);
EXPORTED Str rt_format_fixed(double value, int64_t digits);

/* Puts a comma between the thousands of a decimal number. */
EXPORTED Str rt_group_thousands(Str number);

EXPORTED Str rt_bytes_to_hex(Str bytes);
EXPORTED Wide rt_int_from_bytes(Str bytes, bool is_big_endian, bool is_signed);
