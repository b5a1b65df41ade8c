/* Decimal digits to and from a scaled integer of up to 256 bits. */
#pragma once

#include "chudf/base/slice.h"

enum { DECIMAL_TEXT_CAPACITY = 96 };

/* Writes a little-endian two's complement integer as "-12345E-2". Returns the length. */
size_t decimal_format(const uint8_t *bytes, size_t width, int scale,
                      char text[DECIMAL_TEXT_CAPACITY]);

typedef enum DecimalFit {
    DECIMAL_EXACT,
    DECIMAL_ROUNDED,   /* Half to even. */
    DECIMAL_TOO_LARGE, /* It needs more than `precision` digits. */
    DECIMAL_NOT_A_NUMBER,
} DecimalFit;

/* Reads "-123.45" or "1.2e3". `bytes` is written for the first two outcomes. */
DecimalFit decimal_fit(Slice text, int precision, int scale, uint8_t *bytes, size_t width);

/* The same, where rounding is no failure. */
static inline bool decimal_parse(Slice text, int precision, int scale, uint8_t *bytes,
                                 size_t width) {
    return decimal_fit(text, precision, scale, bytes, width) <= DECIMAL_ROUNDED;
}
