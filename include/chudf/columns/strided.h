/* Moves fixed-width values between rows and columns. Only src/columns includes this. */
#pragma once

#include "chudf/base/slice.h"

/* Rows are turned in tiles of this many, which stay in the cache while each column has its turn. */
enum { TILE_ROWS = 128 };

static inline size_t tile_rows(size_t left) { return left < TILE_ROWS ? left : TILE_ROWS; }

static ALWAYS_INLINE void copy_each(uint8_t *to, size_t to_step, const uint8_t *from,
                                    size_t from_step, size_t width, size_t count) {
    for (size_t i = 0; i < count; i++)
        slice_copy_to(to + i * to_step, (Slice){from + i * from_step, width});
}

static inline void copy_strided(uint8_t *to, size_t to_step, const uint8_t *from, size_t from_step,
                                size_t width, size_t count) {
    if (width == 8)
        copy_each(to, to_step, from, from_step, 8, count);
    else if (width == 4)
        copy_each(to, to_step, from, from_step, 4, count);
    else if (width == 1)
        copy_each(to, to_step, from, from_step, 1, count);
    else
        copy_each(to, to_step, from, from_step, width, count);
}
