/* Floats from and to decimal digits, exactly and in every locale. */
#pragma once

#include "chudf/base/numeral.h"

/* The nearest float, with ties to even. It may be zero or infinite. */
double numeral_to_double(const Numeral *numeral);
float numeral_to_float(const Numeral *numeral);

/* The number `digits` times ten to `exponent`. */
typedef struct ShortestDigits {
    uint64_t digits;
    int exponent;
} ShortestDigits;

/* The fewest digits that read back as the magnitude of a finite float, and the nearest of those.
 * They end in 0 only for zero. */
ShortestDigits shortest_of_double(double value);
ShortestDigits shortest_of_float(float value);

/* Writes them without an exponent, and with a point only if there is a fraction. The caller sees
 * that the exponent leaves them within NUMERAL_CAPACITY. */
uint8_t *put_positional(uint8_t *out, ShortestDigits number);
