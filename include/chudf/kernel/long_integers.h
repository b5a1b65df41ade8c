/* An int past 127 bits is CPython's own object, and CPython does its arithmetic. */
#pragma once

#include "chudf/kernel/objects.h"

typedef enum LongOperation {
    LONG_ADD,
    LONG_SUBTRACT,
    LONG_MULTIPLY,
    LONG_FLOOR_DIVIDE,
    LONG_MODULO,
    LONG_AND,
    LONG_OR,
    LONG_XOR,
    LONG_SHIFT_LEFT,
    LONG_SHIFT_RIGHT,
    LONG_POWER,
} LongOperation;

/* The results last until rt_release_objects. One that would take long to compute hands back. */
EXPORTED Object rt_long_operate(LongOperation operation, Object a, Object b);
EXPORTED Object rt_long_from_hex(Str digits);
EXPORTED Object rt_long_from_bytes(Str bytes, bool is_big_endian, bool is_signed);

/* Below, at or above 0. */
EXPORTED int64_t rt_long_order(Object a, Object b);

/* Makes it last until the row ends. */
EXPORTED Object rt_hold_long(Object number);

EXPORTED uint64_t rt_hash_long(Object number);

static ALWAYS_INLINE bool rt_shift_fits(Wide value, int64_t count) {
    return rt_wide_shift_right(rt_wrapping_shift_left(value, count), count) == value;
}
