/* decimal.Decimal: finite, with at most 36 digits and an exponent within 9999 of 0.
 *
 * Operations follow the thread's context. One that signals hands back if the signal is trapped, or
 * if its flag is not set yet. CPython then sets it, and later rows have nothing left to change. */
#pragma once

#include "chudf/kernel/objects.h"

typedef struct Decimal {
    UnsignedWide coefficient;
    int32_t exponent;
    bool is_negative;
} Decimal;

/* As libmpdec numbers them. */
typedef enum Rounding {
    ROUND_UP,
    ROUND_DOWN,
    ROUND_CEILING,
    ROUND_FLOOR,
    ROUND_HALF_UP,
    ROUND_HALF_DOWN,
    ROUND_HALF_EVEN,
    ROUND_05UP,
    ROUND_AS_CONTEXT,
} Rounding;

enum { SIGNAL_INEXACT = 0x40, SIGNAL_ROUNDED = 0x1000, SIGNAL_FLOAT_OPERATION = 0x400 };
enum { SIGNAL_INVALID = 0x3BA }; /* Any of these bits stands for InvalidOperation. */

/* libmpdec's mpd_context_t. */
typedef struct DecimalContext {
    int64_t precision, most_exponent, least_exponent;
    uint32_t traps, flags, new_trap;
    int rounding, clamps, is_always_correct;
} DecimalContext;

/* A context that a row has made. NULL stands for the thread's own. */
typedef struct LocalContext {
    DecimalContext settings;
} LocalContext;

EXPORTED const DecimalContext *rt_settings_of(const LocalContext *local);
EXPORTED LocalContext *rt_copy_context(void);

static inline const DecimalContext *decimal_context(void) {
    return rt_settings_of(rt.decimal_context);
}

bool decimal_has_capitals(void);

/* As in "-125E-2", whatever the context. */
Str decimal_numeral(Decimal x);

EXPORTED bool rt_is_decimal(Object object);
EXPORTED Decimal rt_unbox_decimal(Object object);
EXPORTED Object rt_box_decimal(Decimal x);

/* False where CPython raises InvalidOperation. */
EXPORTED bool rt_parse_decimal(Str text, Decimal *x);
EXPORTED Str rt_decimal_to_str(Decimal x);
EXPORTED Str rt_decimal_to_fixed(Decimal x, int64_t digits);

EXPORTED Decimal rt_decimal(Wide coefficient, int64_t exponent);
EXPORTED Decimal rt_decimal_add(Decimal x, Decimal y);
EXPORTED Decimal rt_decimal_multiply(Decimal x, Decimal y);
EXPORTED Decimal rt_decimal_divide(Decimal x, Decimal y);
EXPORTED Decimal rt_decimal_quotient(Decimal x, Decimal y);
EXPORTED Decimal rt_decimal_remainder(Decimal x, Decimal y);
EXPORTED Decimal rt_decimal_power(Decimal x, int64_t times);
EXPORTED Decimal rt_decimal_plus(Decimal x);
EXPORTED Decimal rt_decimal_normalize(Decimal x);
EXPORTED Decimal rt_decimal_scale(Decimal x, int64_t places);
EXPORTED Decimal rt_decimal_quantize(Decimal x, int64_t exponent, Rounding rounding);
EXPORTED Decimal rt_decimal_integral(Decimal x, Rounding rounding);

/* x * 10^scale, rounded to an integer without a signal. */
EXPORTED Wide rt_decimal_to_int(Decimal x, int64_t scale, Rounding rounding);
EXPORTED double rt_decimal_to_float(Decimal x);

EXPORTED int64_t rt_decimal_adjusted(Decimal x);
EXPORTED uint64_t rt_hash_decimal(Decimal x);

/* These give -1, 0 or 1. A NaN hands back. */
EXPORTED int rt_decimal_compare(Decimal x, Decimal y);
EXPORTED int rt_decimal_compare_float(Decimal x, double y);

static ALWAYS_INLINE Decimal rt_decimal_with_sign(Decimal x, bool is_negative) {
    x.is_negative = is_negative;
    return x;
}

static ALWAYS_INLINE LocalContext *rt_get_context(void) { return rt.decimal_context; }

static ALWAYS_INLINE void rt_set_context(LocalContext *local) { rt.decimal_context = local; }

static ALWAYS_INLINE int64_t rt_context_precision(const LocalContext *local) {
    return rt_settings_of(local)->precision;
}

/* A change of the thread's own context outlasts the row, so CPython makes it. */
static ALWAYS_INLINE void rt_set_precision(LocalContext *local, int64_t precision) {
    rt_require(local ? precision > 0 && precision <= INT32_MAX
                     : precision == rt_context_precision(NULL));
    if (local)
        local->settings.precision = precision;
}

static ALWAYS_INLINE void rt_set_rounding(LocalContext *local, int rounding) {
    if (local)
        local->settings.rounding = rounding;
    rt_require(rounding == rt_settings_of(local)->rounding);
}
