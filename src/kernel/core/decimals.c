/* The arithmetic of the General Decimal Arithmetic Specification, in 128 bits. */
#include "chudf/kernel/decimals.h"

#include "chudf/kernel/dicts.h"

/* An inexact result is first found to WORKING_DIGITS, of which the last is not 0 if anything was
 * dropped. That rounds as the exact one does while two digits or more are left to round away. */
enum { MOST_DIGITS = 36, WORKING_DIGITS = 38, MOST_INEXACT = 34, MOST_EXPONENT = 9999 };

#define SIX_POWERS(first)                                                                          \
    (first), (first)*10, (first)*100, (first)*1000, (first)*10000, (first)*100000
#define E6 ((UnsignedWide)1000000)
#define E18 (E6 * E6 * E6)

static const UnsignedWide POWERS[WORKING_DIGITS + 1] = {
    SIX_POWERS((UnsignedWide)1),
    SIX_POWERS(E6),
    SIX_POWERS(E6 *E6),
    SIX_POWERS(E18),
    SIX_POWERS(E18 *E6),
    SIX_POWERS(E18 *E6 *E6),
    E18 *E18,
    E18 *E18 * 10,
    E18 *E18 * 100,
};

/* 0 has none. */
static int digits_in(UnsignedWide number) {
    uint64_t high = (uint64_t)(number >> 64);
    int bits = high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)number | 1);
    int digits = bits * 1233 >> 12; /* Times log10(2). */
    return digits + (number >= POWERS[digits]);
}

static UnsignedWide divide(UnsignedWide a, UnsignedWide b) {
    return LIKELY((a | b) <= UINT64_MAX) ? (uint64_t)a / (uint64_t)b : a / b;
}

static void signal(const DecimalContext *context, uint32_t signals) {
    rt_require((context->flags & signals) == signals && !(context->traps & signals));
}

static Decimal checked(Decimal x) {
    rt_require(x.coefficient < POWERS[MOST_DIGITS] && x.exponent >= -MOST_EXPONENT &&
               x.exponent <= MOST_EXPONENT);
    return x;
}

Decimal rt_decimal(Wide coefficient, int64_t exponent) {
    rt_require(exponent == (int32_t)exponent);
    UnsignedWide size = coefficient < 0 ? -(UnsignedWide)coefficient : (UnsignedWide)coefficient;
    return checked((Decimal){size, (int32_t)exponent, coefficient < 0});
}

/* `against_half` is below, at or above 0 as the part that was dropped is to half a unit. */
static bool rounds_away(Decimal kept, int against_half, Rounding rounding) {
    /* clang-format off */
    switch (rounding) {
    case ROUND_UP: return true;
    case ROUND_DOWN: return false;
    case ROUND_CEILING: return !kept.is_negative;
    case ROUND_FLOOR: return kept.is_negative;
    case ROUND_HALF_UP: return against_half >= 0;
    case ROUND_HALF_DOWN: return against_half > 0;
    case ROUND_HALF_EVEN: return against_half > 0 || (against_half == 0 && kept.coefficient & 1);
    default: return kept.coefficient % 5 == 0;
    }
    /* clang-format on */
}

/* Gives `x` another exponent, and returns the signals of that. */
static uint32_t rescale(Decimal *x, int64_t exponent, Rounding rounding) {
    rt_require(exponent >= -MOST_EXPONENT && exponent <= MOST_EXPONENT);
    int64_t dropped = exponent - x->exponent;
    UnsignedWide before = x->coefficient;
    x->exponent = (int32_t)exponent;
    if (!before)
        return 0;
    if (dropped <= 0) {
        rt_require(digits_in(before) - dropped <= WORKING_DIGITS);
        x->coefficient *= POWERS[-dropped];
        return 0;
    }
    int against_half = -1;
    x->coefficient = 0;
    if (dropped <= WORKING_DIGITS) {
        x->coefficient = divide(before, POWERS[dropped]);
        UnsignedWide rest = before - x->coefficient * POWERS[dropped], half = POWERS[dropped] / 2;
        if (!rest)
            return SIGNAL_ROUNDED;
        against_half = (rest > half) - (rest < half);
    }
    rounding = rounding == ROUND_AS_CONTEXT ? (Rounding)decimal_context()->rounding : rounding;
    x->coefficient += rounds_away(*x, against_half, rounding);
    return SIGNAL_ROUNDED | SIGNAL_INEXACT;
}

/* Rounds a result to the context's precision. */
static Decimal finish(Decimal x) {
    const DecimalContext *context = decimal_context();
    int64_t precision = context->precision;
    if (UNLIKELY(precision <= MOST_INEXACT && x.coefficient >= POWERS[precision])) {
        int64_t excess = digits_in(x.coefficient) - precision;
        signal(context, rescale(&x, x.exponent + excess, ROUND_AS_CONTEXT));
        if (x.coefficient == POWERS[precision])
            x = (Decimal){POWERS[precision - 1], x.exponent + 1, x.is_negative};
    }
    rt_require(precision >= MOST_DIGITS || x.coefficient < POWERS[precision]);
    return checked(x);
}

/* Drops digits, and leaves the last one odd unless they were zeros. */
static UnsignedWide shorten(UnsignedWide number, int64_t dropped) {
    if (dropped >= WORKING_DIGITS)
        return number != 0;
    UnsignedWide tens = number / POWERS[dropped + 1];
    return tens * 10 + (tens * POWERS[dropped + 1] != number);
}

Decimal rt_decimal_add(Decimal x, Decimal y) {
    Decimal high = x.exponent > y.exponent ? x : y, low = x.exponent > y.exponent ? y : x;
    int64_t gap = high.exponent - low.exponent;
    if (gap && high.coefficient) {
        int64_t room = WORKING_DIGITS - digits_in(high.coefficient);
        if (UNLIKELY(gap > room)) {
            low.coefficient = shorten(low.coefficient, gap - room);
            low.exponent += (int32_t)(gap - room);
            gap = room;
        }
        high.coefficient *= POWERS[gap];
    }
    if (high.is_negative == low.is_negative) {
        low.coefficient += high.coefficient;
    } else if (high.coefficient > low.coefficient) {
        low = (Decimal){high.coefficient - low.coefficient, low.exponent, high.is_negative};
    } else if (!(low.coefficient -= high.coefficient)) {
        low.is_negative = decimal_context()->rounding == ROUND_FLOOR;
    }
    return finish(low);
}

Decimal rt_decimal_multiply(Decimal x, Decimal y) {
    Decimal product = {0, x.exponent + y.exponent, x.is_negative != y.is_negative};
    UnsignedWide a = x.coefficient, b = y.coefficient;
    if (LIKELY((a | b) <= INT64_MAX) || digits_in(a) + digits_in(b) <= WORKING_DIGITS) {
        product.coefficient = a * b;
        return finish(product);
    }
    /* In halves of 18 digits, so that the product is high * 10^36 + low. */
    UnsignedWide middle = a / E18 * (b % E18) + a % E18 * (b / E18);
    UnsignedWide low = a % E18 * (b % E18) + middle % E18 * E18;
    UnsignedWide high = a / E18 * (b / E18) + middle / E18 + low / POWERS[MOST_DIGITS];
    int dropped = digits_in(high) + MOST_DIGITS - WORKING_DIGITS;
    product.coefficient =
        high * POWERS[MOST_DIGITS - dropped] + shorten(low % POWERS[MOST_DIGITS], dropped);
    product.exponent += dropped;
    return finish(product);
}

static Decimal without_zeros(Decimal x, int64_t most_exponent) {
    for (int step = 16; step; step /= 4) {
        while (x.exponent + step <= most_exponent) {
            UnsignedWide shorter = divide(x.coefficient, POWERS[step]);
            if (shorter * POWERS[step] != x.coefficient)
                break;
            x.coefficient = shorter;
            x.exponent += step;
        }
    }
    return x;
}

Decimal rt_decimal_divide(Decimal x, Decimal y) {
    UnsignedWide divisor = y.coefficient;
    rt_require(divisor);
    int32_t ideal = x.exponent - y.exponent;
    Decimal result = {divide(x.coefficient, divisor), ideal, x.is_negative != y.is_negative};
    UnsignedWide rest = x.coefficient - result.coefficient * divisor;
    /* A long division, of as many digits at a time as fit. The first few often end it. */
    for (int most = 4, room; rest && (room = WORKING_DIGITS - 1 - digits_in(result.coefficient));
         most = WORKING_DIGITS - digits_in(divisor)) {
        int step = WORKING_DIGITS - digits_in(rest);
        step = step < most ? step : most;
        step = step < room ? step : room;
        UnsignedWide digits = divide(rest * POWERS[step], divisor);
        rest = rest * POWERS[step] - digits * divisor;
        result.coefficient = result.coefficient * POWERS[step] + digits;
        result.exponent -= step;
    }
    if (!rest)
        return finish(without_zeros(result, ideal));
    return finish((Decimal){result.coefficient * 10 + 1, result.exponent - 1, result.is_negative});
}

/* Gives both the lesser exponent, and returns their whole quotient. */
static UnsignedWide align_and_divide(Decimal *x, Decimal *y) {
    int32_t exponent = x->exponent < y->exponent ? x->exponent : y->exponent;
    rescale(x, exponent, ROUND_DOWN);
    rescale(y, exponent, ROUND_DOWN);
    rt_require(y->coefficient);
    UnsignedWide quotient = divide(x->coefficient, y->coefficient);
    rt_require(digits_in(quotient) <= decimal_context()->precision);
    return quotient;
}

Decimal rt_decimal_quotient(Decimal x, Decimal y) {
    return checked((Decimal){align_and_divide(&x, &y), 0, x.is_negative != y.is_negative});
}

Decimal rt_decimal_remainder(Decimal x, Decimal y) {
    UnsignedWide quotient = align_and_divide(&x, &y);
    x.coefficient -= quotient * y.coefficient;
    return finish(x);
}

/* By the very steps of libmpdec, whose result need not be the correctly rounded one. */
Decimal rt_decimal_power(Decimal x, int64_t times) {
    rt_require(x.coefficient && times >= -MOST_EXPONENT && times <= MOST_EXPONENT);
    const Decimal one = {.coefficient = 1};
    if (!times)
        return one;
    uint64_t count = (uint64_t)(times < 0 ? -times : times);
    LocalContext *outer = rt.decimal_context, *working = rt_allocate(sizeof *working);
    working->settings = *decimal_context();
    working->settings.precision += digits_in(count) + 2 + (times < 0);
    working->settings.rounding = ROUND_HALF_EVEN;
    rt.decimal_context = working;
    Decimal base = times < 0 ? rt_decimal_divide(one, x) : x, result = base;
    for (int bit = 62 - __builtin_clzll(count); bit >= 0; bit--) {
        result = rt_decimal_multiply(result, result);
        if (count >> bit & 1)
            result = rt_decimal_multiply(result, base);
    }
    rt.decimal_context = outer;
    return finish(result);
}

Decimal rt_decimal_plus(Decimal x) {
    x.is_negative &= x.coefficient || decimal_context()->rounding == ROUND_FLOOR;
    return finish(x);
}

Decimal rt_decimal_normalize(Decimal x) {
    x = finish(x);
    return x.coefficient ? checked(without_zeros(x, INT32_MAX)) : (Decimal){0, 0, x.is_negative};
}

Decimal rt_decimal_scale(Decimal x, int64_t places) {
    rt_require(places >= -MOST_EXPONENT && places <= MOST_EXPONENT);
    x.exponent += (int32_t)places;
    return finish(x);
}

Decimal rt_decimal_quantize(Decimal x, int64_t exponent, Rounding rounding) {
    const DecimalContext *context = decimal_context();
    signal(context, rescale(&x, exponent, rounding));
    rt_require(digits_in(x.coefficient) <= context->precision);
    return checked(x);
}

Decimal rt_decimal_integral(Decimal x, Rounding rounding) {
    if (x.exponent < 0)
        rescale(&x, 0, rounding);
    return x;
}

Wide rt_decimal_to_int(Decimal x, int64_t scale, Rounding rounding) {
    rescale(&x, -scale, rounding);
    return x.is_negative ? -(Wide)x.coefficient : (Wide)x.coefficient;
}

int64_t rt_decimal_adjusted(Decimal x) { return x.exponent + digits_in(x.coefficient | 1) - 1; }

int rt_decimal_compare(Decimal x, Decimal y) {
    int sign = x.coefficient ? 1 - 2 * x.is_negative : 0;
    int other = y.coefficient ? 1 - 2 * y.is_negative : 0;
    if (sign != other || !sign)
        return (sign > other) - (sign < other);
    if (x.exponent != y.exponent) {
        int64_t above = rt_decimal_adjusted(x) - rt_decimal_adjusted(y);
        if (above)
            return above > 0 ? sign : -sign;
        if (x.exponent > y.exponent)
            x.coefficient *= POWERS[x.exponent - y.exponent];
        else
            y.coefficient *= POWERS[y.exponent - x.exponent];
    }
    return sign * ((x.coefficient > y.coefficient) - (x.coefficient < y.coefficient));
}

int rt_decimal_compare_float(Decimal x, double y) {
    enum { BINARY_PLACES = 16, FIVES = 625 * 625 };
    signal(decimal_context(), SIGNAL_FLOAT_OPERATION);
    /* Rounding keeps the order, unless it makes the two equal. */
    double near = rt_decimal_to_float(x), scaled = rt_number(y) * (1 << BINARY_PLACES);
    if (near != y)
        return near > y ? 1 : -1;
    rt_require(rt_is_whole(scaled));
    return rt_decimal_compare(
        x, rt_decimal((Wide)rt_truncate(scaled) * FIVES * FIVES, -BINARY_PLACES));
}

/* The same as for an int or a float that is equal to it. */
uint64_t rt_hash_decimal(Decimal x) {
    Decimal whole = x;
    if (rescale(&whole, 0, ROUND_DOWN) & SIGNAL_INEXACT)
        return rt_hash_float(rt_decimal_to_float(x));
    return rt_hash_int(rt_decimal_to_int(whole, 0, ROUND_DOWN));
}
