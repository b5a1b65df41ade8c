/* What lies under a NULL is whatever its maker left there, so it is replaced in both directions. */
#pragma once

#include "chudf/base/slice.h"

static ALWAYS_INLINE void blank_each(uint8_t *restrict values, const uint8_t *restrict nulls,
                                     size_t rows, size_t width, uint64_t blank) {
    for (size_t row = 0; row < rows; row++) {
        uint64_t value = load_unsigned(values + row * width, width);
        value ^= (value ^ blank) & (0 - (uint64_t)(nulls[row] != 0));
        memcpy(values + row * width, &value, width);
    }
}

/* At -O2, GCC uses vector instructions only for loops of a constant length. */
enum { VECTOR_ROWS = 32 };

static ALWAYS_INLINE void blank_numbers(uint8_t *values, const uint8_t *nulls, size_t rows,
                                        size_t width, uint64_t blank) {
    size_t done = 0;
    for (; done + VECTOR_ROWS <= rows; done += VECTOR_ROWS)
        blank_each(values + done * width, nulls + done, VECTOR_ROWS, width, blank);
    blank_each(values + done * width, nulls + done, rows - done, width, blank);
}

/* Values of 1, 2, 4 or 8 bytes become `blank`, and others become zeros. */
static inline void blank_nulls(uint8_t *values, const uint8_t *nulls, size_t rows, size_t width,
                               uint64_t blank) {
    if (width == 8)
        blank_numbers(values, nulls, rows, 8, blank);
    else if (width == 4)
        blank_numbers(values, nulls, rows, 4, blank);
    else if (width == 2)
        blank_numbers(values, nulls, rows, 2, blank);
    else if (width == 1)
        blank_numbers(values, nulls, rows, 1, blank);
    else
        for (size_t row = 0; row < rows; row++)
            if (nulls[row])
                memset(values + row * width, 0, width);
}
