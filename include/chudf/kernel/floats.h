/* Python's float.
 *
 * The sign and payload of a computed NaN depend on the order of operands, which a C compiler may
 * change. So arithmetic that gives NaN hands back, and a kernel only ever copies one. */
#pragma once

#include "chudf/kernel/integers.h"

/* These call the binary's libm, as CPython does, out of reach of constant folding. */
#define EACH_LIBM_FUNCTION(X)                                                                      \
    X(sin)                                                                                         \
    X(cos)                                                                                         \
    X(tan)                                                                                         \
    X(asin)                                                                                        \
    X(acos)                                                                                        \
    X(atan)                                                                                        \
    X(sinh)                                                                                        \
    X(cosh)                                                                                        \
    X(tanh)                                                                                        \
    X(asinh)                                                                                       \
    X(acosh)                                                                                       \
    X(atanh)                                                                                       \
    X(exp)                                                                                         \
    X(expm1)                                                                                       \
    X(log)                                                                                         \
    X(log2)                                                                                        \
    X(log10)                                                                                       \
    X(log1p)                                                                                       \
    X(erf)                                                                                         \
    X(erfc)

#define DECLARE_LIBM_FUNCTION(name) EXPORTED double rt_##name(double x);
EACH_LIBM_FUNCTION(DECLARE_LIBM_FUNCTION)

EXPORTED double rt_atan2(double y, double x);
EXPORTED double rt_fmod(double a, double b);
EXPORTED double rt_float_power(double base, double exponent);

/* Python's x ** 2 is libm's pow, which errs by a little over half a unit in the last place. */
EXPORTED double rt_square(double x);

/* The divisor must not be 0. */
EXPORTED double rt_float_modulo(double a, double b);
EXPORTED double rt_float_floor_divide(double a, double b);

EXPORTED double rt_round_to(double value, int64_t digits);

/* Below, at or above 0 as `a` is less than, equal to or more than `b`; NaN if `b` is. */
EXPORTED double rt_long_compare(Wide a, double b);

static ALWAYS_INLINE double rt_compare(Wide a, double b) {
    return LIKELY(rt_is_exact(a)) ? (double)(int64_t)a - b : rt_long_compare(a, b);
}

static ALWAYS_INLINE double rt_number(double value) {
    rt_require(value == value);
    return value;
}

static ALWAYS_INLINE double rt_float_from_bits(uint64_t bits) {
    double value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

static ALWAYS_INLINE int64_t rt_truncate(double value) {
    rt_require(value >= -0x1p63 && value < 0x1p63);
    return (int64_t)value;
}

static ALWAYS_INLINE int64_t rt_floor(double value) {
    int64_t whole = rt_truncate(value);
    return whole - ((double)whole > value);
}

static ALWAYS_INLINE int64_t rt_ceil(double value) {
    int64_t whole = rt_truncate(value);
    return whole + ((double)whole < value);
}

/* From 2^52 on a double has no fraction, so adding that much rounds half to even. */
static ALWAYS_INLINE double rt_nearest(double value) {
    double size = __builtin_fabs(value);
    return size < 0x1p52 ? __builtin_copysign(size + 0x1p52 - 0x1p52, value) : value;
}

/* What rounding took from `sum`, which is a + b. */
static ALWAYS_INLINE double rt_lost_in_sum(double a, double b, double sum) {
    return __builtin_fabs(a) >= __builtin_fabs(b) ? a - sum + b : b - sum + a;
}

/* |value| * 10^digits, rounded as its exact decimal expansion is. False if that is too large. */
EXPORTED bool rt_scale_decimal(double value, int64_t digits, uint64_t *scaled);

static ALWAYS_INLINE double rt_end_sum(double total, double lost) {
    return lost != 0 && __builtin_isfinite(lost) ? total + lost : total;
}

static ALWAYS_INLINE bool rt_is_whole(double value) {
    return __builtin_isfinite(value) && rt_nearest(value) == value;
}

static ALWAYS_INLINE double rt_copy_sign(double size, double sign) {
    return __builtin_copysign(size, rt_number(sign));
}

/* Whether no other float, and no other object, is equal to it and yet differs. */
static ALWAYS_INLINE bool rt_is_plain_float(double value) {
    return value == value && (value != 0 || !__builtin_signbit(value));
}
