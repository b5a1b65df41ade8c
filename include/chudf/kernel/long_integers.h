/* An int past 127 bits. Sums, bits and shifts are native, and CPython does the rest. */
#pragma once

#include "chudf/kernel/objects.h"

/* In two's complement, the low limb first, and with no more limbs than it needs, but at least two.
 */
typedef struct Long {
    size_t count;
    uint64_t limbs[];
} Long;

typedef enum LongOperation {
    LONG_ADD,
    LONG_SUBTRACT,
    LONG_AND,
    LONG_OR,
    LONG_XOR,
    LONG_SHIFT_LEFT,
    LONG_SHIFT_RIGHT,
    LONG_MULTIPLY,
    LONG_FLOOR_DIVIDE,
    LONG_MODULO,
    LONG_POWER,
} LongOperation;

/* No divisor may be 0. What would take long to compute hands back. */
EXPORTED Long *rt_long_operate(LongOperation operation, const Long *a, const Long *b);

/* Below, at or above 0. */
EXPORTED PURE int64_t rt_long_order(const Long *a, const Long *b);

EXPORTED Long *rt_long_from_wide(Wide value);
EXPORTED Long *rt_long_from_bytes(Str bytes, bool is_big_endian, bool is_signed);
EXPORTED Long *rt_unbox_long(Object number);
EXPORTED Object rt_box_long(const Long *number);
EXPORTED uint64_t rt_hash_long(const Long *number);

/* These hand back a negative number, and the first one that does not fit. */
EXPORTED Str rt_long_to_bytes(const Long *number, int64_t size, bool is_big_endian);
EXPORTED Str rt_long_to_hex(const Long *number);

static ALWAYS_INLINE bool rt_long_fits_wide(const Long *number) { return number->count == 2; }

static ALWAYS_INLINE Wide rt_long_to_wide(const Long *number) {
    return WIDE(number->limbs[1], number->limbs[0]);
}

static ALWAYS_INLINE bool rt_shift_fits(Wide value, int64_t count) {
    return rt_wide_shift_right(rt_wrapping_shift_left(value, count), count) == value;
}
