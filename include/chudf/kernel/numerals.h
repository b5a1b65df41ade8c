/* Numbers as text, in both directions. */
#pragma once

#include "chudf/kernel/floats.h"
#include "chudf/kernel/text.h"

/* These are false where Python raises ValueError. */
EXPORTED bool rt_parse_any_int(Str text, int64_t base, Wide *value);
EXPORTED bool rt_parse_float(Str text, double *value);

/* The digits of an int of any size, in base 10, 16 or 256. Anything but digits hands back. */
EXPORTED Str rt_long_numeral(Str digits, int base);
EXPORTED uint64_t rt_numeral_modulo(Str digits, int base, uint64_t modulus);

/* `base` is 2, 8, 10 or 16. */
EXPORTED Str rt_int_to_str(Wide value, int base);
EXPORTED Str rt_float_to_str(double value);
EXPORTED Str rt_format_fixed(double value, int64_t digits);

/* Puts a comma between the thousands of a decimal number. */
EXPORTED Str rt_group_thousands(Str number);

EXPORTED Str rt_bytes_to_hex(Str bytes);
EXPORTED Wide rt_int_from_bytes(Str bytes, bool is_big_endian, bool is_signed);
EXPORTED Str rt_int_to_bytes(Wide value, int64_t size, bool is_big_endian);

static ALWAYS_INLINE bool rt_parse_int(Str text, int64_t base, Wide *value) {
    enum { FITS_64_BITS = 18 };
    if (base == 10 && text.size - 1 < FITS_64_BITS) {
        uint64_t number = 0;
        size_t i = 0;
        for (; i < text.size && text.data[i] - (unsigned)'0' <= 9; i++)
            number = number * 10 + text.data[i] - '0';
        *value = number;
        if (LIKELY(i == text.size))
            return true;
    }
    Wide other = 0; /* So that `value` may stay in a register. */
    bool is_int = rt_parse_any_int(text, base, &other);
    *value = other;
    return is_int;
}

static ALWAYS_INLINE Str rt_with_sign(Str number) {
    return *number.data == '-' ? number : rt_str_concatenate(rt_char_to_str('+'), number);
}

/* Whether no bytes at all hold -1 depends on Python's version. */
static ALWAYS_INLINE bool rt_fits_bytes(Wide value, int64_t size, bool is_signed) {
    rt_require(size > 0 || value != -1);
    if (size == 0 || (value < 0 && !is_signed))
        return value == 0;
    return size >= (int64_t)sizeof value ||
           (value < 0 ? ~value : value) >> (8 * size - is_signed) == 0;
}
