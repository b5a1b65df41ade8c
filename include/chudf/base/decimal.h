/* Decimal digits to and from a scaled integer of up to 256 bits. */
#pragma once

#include "chudf/base/slice.h"

enum { DECIMAL_TEXT_CAPACITY = 96 };

/* Writes a little-endian two's complement integer as "-12345E-2". Returns the length. */
size_t decimal_format(const uint8_t *bytes, size_t width, int scale,
                      char text[DECIMAL_TEXT_CAPACITY]);

/* Reads "-123.45" or "1.2e3", rounding extra digits half to even. False if the text is no finite
 * number, or needs more than `precision` digits. */
bool decimal_parse(Slice text, int precision, int scale, uint8_t *bytes, size_t width);
