/* Python's int, in 64 bits or, where the compiler expects more, in 128. */
#pragma once

#include "chudf/kernel/runtime.h"

#define WIDE(high, low) ((Wide)((UnsignedWide)(high) << 64 | (low)))
#define WIDE_MIN WIDE(1ULL << 63, 0)

EXPORTED Wide rt_long_multiply(Wide a, Wide b);
EXPORTED Wide rt_long_floor_divide(Wide a, Wide b);
EXPORTED Wide rt_long_modulo(Wide a, Wide b);
EXPORTED double rt_long_divide(Wide a, Wide b);
EXPORTED double rt_long_to_float(Wide value);

EXPORTED Wide rt_power(Wide base, int64_t exponent);
EXPORTED uint64_t rt_multiply_modulo(uint64_t a, uint64_t b, uint64_t modulus);
EXPORTED uint64_t rt_power_modulo(Wide base, Wide exponent, Wide modulus);
EXPORTED Wide rt_gcd(Wide a, Wide b);
EXPORTED int64_t rt_bit_length(Wide value);
EXPORTED int64_t rt_bit_count(Wide value);
EXPORTED int64_t rt_range_size(int64_t start, int64_t stop, int64_t step);

static ALWAYS_INLINE bool rt_is_narrow(Wide value) { return value == (int64_t)value; }

static ALWAYS_INLINE int64_t rt_narrow(Wide value) {
    rt_require(rt_is_narrow(value));
    return (int64_t)value;
}

#define DEFINE_CHECKED(Number, name, builtin)                                                      \
    static ALWAYS_INLINE Number name(Number a, Number b) {                                         \
        Number result;                                                                             \
        rt_require(!builtin(a, b, &result));                                                       \
        return result;                                                                             \
    }

DEFINE_CHECKED(int64_t, rt_add, __builtin_add_overflow)
DEFINE_CHECKED(int64_t, rt_subtract, __builtin_sub_overflow)
DEFINE_CHECKED(Wide, rt_wide_add, __builtin_add_overflow)
DEFINE_CHECKED(Wide, rt_wide_subtract, __builtin_sub_overflow)

static ALWAYS_INLINE Wide rt_wide_multiply(Wide a, Wide b) {
    if (LIKELY(rt_is_narrow(a) && rt_is_narrow(b)))
        return (Wide)(int64_t)a * (int64_t)b;
    return rt_long_multiply(a, b);
}

static ALWAYS_INLINE Wide rt_wide_multiply_at(Wide a, Wide b, int32_t site) {
    if (LIKELY(rt_is_narrow(a) && rt_is_narrow(b)))
        return (Wide)(int64_t)a * (int64_t)b;
    rt.site = site;
    return rt_long_multiply(a, b);
}

/* The product may need all 128 bits. `count` is from 1 to 127. */
static ALWAYS_INLINE Wide rt_multiply_shift(uint64_t a, uint64_t b, int64_t count) {
    return (Wide)((UnsignedWide)a * b >> count);
}

/* No divisor in this file may be 0. The compiler tests for it, as an `except` may be waiting. */
static ALWAYS_INLINE int64_t rt_floor_divide(int64_t a, int64_t b) {
    if (UNLIKELY(b == -1))
        return rt_subtract(0, a);
    return a / b - (a % b != 0 && (a ^ b) < 0);
}

static ALWAYS_INLINE int64_t rt_modulo(int64_t a, int64_t b) {
    int64_t rest = UNLIKELY(b == -1) ? 0 : a % b;
    return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
}

static ALWAYS_INLINE bool rt_are_unsigned(Wide a, Wide b) { return (a | b) >> 64 == 0; }

static ALWAYS_INLINE Wide rt_wide_floor_divide(Wide a, Wide b) {
    return LIKELY(rt_are_unsigned(a, b)) ? (uint64_t)a / (uint64_t)b : rt_long_floor_divide(a, b);
}

static ALWAYS_INLINE Wide rt_wide_modulo(Wide a, Wide b) {
    return LIKELY(rt_are_unsigned(a, b)) ? (uint64_t)a % (uint64_t)b : rt_long_modulo(a, b);
}

/* Whether a double holds the integer and all that are smaller. */
static ALWAYS_INLINE bool rt_is_exact(Wide value) {
    return rt_is_narrow(value) && (uint64_t)value + (1ULL << 53) <= 1ULL << 54;
}

static ALWAYS_INLINE double rt_divide(Wide a, Wide b) {
    if (LIKELY(rt_is_exact(a) && rt_is_exact(b)))
        return (double)(int64_t)a / (double)(int64_t)b;
    return rt_long_divide(a, b);
}

static ALWAYS_INLINE double rt_to_float(Wide value) {
    return LIKELY(rt_is_narrow(value)) ? (double)(int64_t)value : rt_long_to_float(value);
}

/* The low 128 bits of the result, for when a mask drops the rest. */
static ALWAYS_INLINE Wide rt_wrapping_shift_left(Wide value, int64_t count) {
    return count < 128 ? (Wide)((UnsignedWide)value << count) : 0;
}

static ALWAYS_INLINE Wide rt_wide_shift_right(Wide value, int64_t count) {
    return value >> (count < 127 ? count : 127);
}

static ALWAYS_INLINE int64_t rt_shift_right(int64_t value, int64_t count) {
    return value >> (count < 63 ? count : 63);
}

static ALWAYS_INLINE Wide rt_wide_shift_left(Wide value, int64_t count) {
    Wide result = rt_wrapping_shift_left(value, count);
    rt_require(rt_wide_shift_right(result, count) == value);
    return result;
}

/* A slice's bound as a position from 0 to `size`. */
static ALWAYS_INLINE int64_t rt_clamp(int64_t index, int64_t size) {
    if (index < 0)
        return index + size < 0 ? 0 : index + size;
    return index > size ? size : index;
}

/* The same for a negative step, from -1 to `size` - 1. */
static ALWAYS_INLINE int64_t rt_clamp_backwards(int64_t index, int64_t size) {
    if (index < 0)
        return index + size < 0 ? -1 : index + size;
    return index >= size ? size - 1 : index;
}

/* Stops at the largest or smallest value, which ends every range. */
static ALWAYS_INLINE int64_t rt_range_next(int64_t value, int64_t step) {
    int64_t next;
    if (UNLIKELY(__builtin_add_overflow(value, step, &next)))
        return step > 0 ? INT64_MAX : INT64_MIN;
    return next;
}

/* Room to set aside for the items of a range, whose loop may end early. */
static ALWAYS_INLINE int64_t rt_range_guess(int64_t start, int64_t stop, int64_t step) {
    enum { SOME = 16, MANY = 1 << 12 };
    uint64_t span = (uint64_t)stop - (uint64_t)start;
    return step == 1 && span <= MANY ? (int64_t)span : SOME;
}

static ALWAYS_INLINE int64_t rt_from_end(int64_t index, int64_t size) {
    return index < 0 ? index + size : index;
}

static ALWAYS_INLINE bool rt_is_index(int64_t index, int64_t size) {
    return (uint64_t)index < (uint64_t)size;
}

static ALWAYS_INLINE bool rt_range_has(int64_t start, int64_t stop, int64_t step, Wide item) {
    bool is_between = step > 0 ? start <= item && item < stop : stop < item && item <= start;
    return is_between && (item - start) % step == 0;
}
