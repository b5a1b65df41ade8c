#include "chudf/base/float_text.h"

#include <float.h>
#include <stdlib.h>

enum { MOST_FIVES = 27 }; /* The last power of five below 2^63. */

#define FOUR_POWERS(first) (first), (first)*5, (first)*25, (first)*125
static const uint64_t POWERS_OF_FIVE[MOST_FIVES + 1] = {
    FOUR_POWERS(1ULL),
    FOUR_POWERS(625ULL),
    FOUR_POWERS(390625ULL),
    FOUR_POWERS(244140625ULL),
    FOUR_POWERS(152587890625ULL),
    FOUR_POWERS(95367431640625ULL),
    FOUR_POWERS(59604644775390625ULL),
};

/* The number `significand` times two to `exponent`. The last of at least 62 bits is set if any that
 * were dropped is, so it rounds to a float as the exact number does. */
typedef struct Binary {
    int64_t significand;
    int exponent;
} Binary;

static inline uint64_t append_digits(uint64_t number, Slice digits) {
    const uint8_t *at = digits.data, *end = slice_end(digits);
    for (; end - at >= 8; at += 8)
        number = number * 100000000 + join_8_digits(load_unsigned(at, 8));
    for (; at < end; at++)
        number = number * 10 + (*at - '0');
    return number;
}

static inline uint64_t join_all_digits(const Numeral *numeral) {
    return append_digits(append_digits(0, numeral->whole), numeral->fraction);
}

/* False if 128 bits are too few to work it out. */
static ALWAYS_INLINE bool to_binary(const Numeral *numeral, Binary *binary) {
    size_t count = numeral_digit_count(numeral);
    int64_t power = numeral->exponent - (int64_t)numeral->fraction.size;
    if (power < -MOST_FIVES || power > MOST_FIVES ||
        (count > DIGITS_PER_LIMB && count - numeral_first_significant(numeral) > DIGITS_PER_LIMB))
        return false;
    uint64_t digits = join_all_digits(numeral);
    if (digits == 0) {
        *binary = (Binary){0, 0};
        return true;
    }
    uint64_t fives = POWERS_OF_FIVE[power < 0 ? -power : power];
    int digits_shift = __builtin_clzll(digits), fives_shift = __builtin_clzll(fives);
    digits <<= digits_shift;
    fives <<= fives_shift;
    if (power >= 0) {
        __uint128_t product = (__uint128_t)digits * fives;
        *binary = (Binary){(int64_t)(product >> 65) | (product << 63 != 0),
                           (int)power + 65 - digits_shift - fives_shift};
    } else {
        __uint128_t dividend = (__uint128_t)digits << 62;
        uint64_t quotient = (uint64_t)(dividend / fives);
        *binary = (Binary){(int64_t)quotient | ((__uint128_t)quotient * fives != dividend),
                           (int)power - 62 - digits_shift + fives_shift};
    }
    return true;
}

static double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1);
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* No halfway point between two doubles has as many digits. */
enum { DECISIVE_DIGITS = 800, C_TEXT_CAPACITY = DECISIVE_DIGITS + NUMERAL_CAPACITY };

/* The magnitude for strtod, without the point, which depends on the locale. */
static COLD const char *c_text(const Numeral *numeral, uint8_t text[C_TEXT_CAPACITY]) {
    size_t count = numeral_digit_count(numeral), at = numeral_first_significant(numeral);
    uint8_t *out = text;
    *out++ = '0';
    for (; at < count && out < text + DECISIVE_DIGITS; at++)
        *out++ = (uint8_t)('0' + numeral_digit(numeral, at));
    int64_t exponent = numeral->exponent + (int64_t)numeral->whole.size - (int64_t)at - 1;
    for (*out = '0'; at < count; at++)
        *out |= numeral_digit(numeral, at) != 0;
    *++out = 'e';
    *put_int64(out + 1, exponent) = '\0';
    return (const char *)text;
}

static __attribute__((noinline)) double long_to_double(const Numeral *numeral) {
    Binary binary;
    uint8_t text[C_TEXT_CAPACITY];
    return to_binary(numeral, &binary) ? (double)binary.significand * power_of_two(binary.exponent)
                                       : strtod(c_text(numeral, text), NULL);
}

double numeral_to_double(const Numeral *numeral) {
    /* So few digits and their power of ten are both exact, so one division rounds correctly. */
    size_t decimals = numeral->fraction.size;
    double value = numeral->exponent == 0 && numeral_digit_count(numeral) <= DBL_DIG
                       ? (double)(int64_t)join_all_digits(numeral) /
                             (double)(int64_t)(POWERS_OF_FIVE[decimals] << decimals)
                       : long_to_double(numeral);
    return numeral->is_negative ? -value : value;
}

float numeral_to_float(const Numeral *numeral) {
    Binary binary;
    uint8_t text[C_TEXT_CAPACITY];
    float value = to_binary(numeral, &binary)
                      ? (float)((float)binary.significand * power_of_two(binary.exponent))
                      : strtof(c_text(numeral, text), NULL);
    return numeral->is_negative ? -value : value;
}

/* A number rounded down, and whether that changed nothing. */
typedef struct Floor {
    uint64_t value;
    bool is_exact;
} Floor;

static COLD Floor scale_widely(uint64_t number, int twos, int fives) {
    enum { LIMBS = 18, MOST_TWOS = 63 };
    uint64_t limbs[LIMBS] = {number}, dropped = 0;
    int count = 1;
    while (twos > 0 || fives > 0) {
        int *power = fives > 0 ? &fives : &twos, most = fives > 0 ? MOST_FIVES : MOST_TWOS;
        int step = *power < most ? *power : most;
        uint64_t factor = fives > 0 ? POWERS_OF_FIVE[step] : (uint64_t)1 << step;
        limbs[count] = limbs_multiply_add(limbs, count, factor, 0);
        count += limbs[count] != 0;
        *power -= step;
    }
    while (twos < 0 || fives < 0) {
        int *power = fives < 0 ? &fives : &twos, most = fives < 0 ? MOST_FIVES : MOST_TWOS;
        int step = -*power < most ? -*power : most;
        dropped |=
            limbs_divide(limbs, count, fives < 0 ? POWERS_OF_FIVE[step] : (uint64_t)1 << step);
        count -= count > 1 && limbs[count - 1] == 0;
        *power += step;
    }
    return (Floor){limbs[0], dropped == 0};
}

/* `number` times two to `twos` times five to `fives`, which must be below 2^64. */
static inline Floor scale(uint64_t number, int twos, int fives) {
    if (UNLIKELY(fives < 0 || fives > MOST_FIVES))
        return scale_widely(number, twos, fives);
    __uint128_t product = (__uint128_t)number * POWERS_OF_FIVE[fives];
    if (twos >= 0)
        return (Floor){(uint64_t)product << twos, true};
    return (Floor){(uint64_t)(product >> -twos), product << (128 + twos) == 0};
}

/* Scales the interval of numbers that read back as the float until it holds several integers, and
 * then drops digits for as long as it still holds one. */
static ShortestDigits shortest(uint64_t bits, int fraction_bits, int least_exponent) {
    if (bits == 0)
        return (ShortestDigits){0, 0};
    int biased = (int)(bits >> fraction_bits);
    uint64_t fraction = bits & (((uint64_t)1 << fraction_bits) - 1);
    uint64_t significand = fraction | (uint64_t)(biased > 0) << fraction_bits;
    int exponent = least_exponent + biased - (biased > 0);

    /* Two to `exponent` times ten to `tens` is from 10 to 100. The factor is log10(2) times 2^20.
     */
    int tens = 1 - (exponent * 315653 >> 20), twos = exponent - 2 + tens;
    bool is_even = significand % 2 == 0, is_nearer_below = fraction == 0 && biased > 1;
    Floor below = scale(4 * significand - 2 + is_nearer_below, twos, tens);
    Floor above = scale(4 * significand + 2, twos, tens);
    Floor twice = scale(8 * significand, twos, tens);
    uint64_t outside = below.value - (below.is_exact && is_even);
    uint64_t last = above.value - (above.is_exact && !is_even);

    uint64_t unit = 1;
    for (; outside / 10000 < last / 10000; outside /= 10000, last /= 10000, tens -= 4)
        unit *= 10000;
    for (; outside / 10 < last / 10; outside /= 10, last /= 10, tens--)
        unit *= 10;
    if (last == outside + 1)
        return (ShortestDigits){last, -tens};
    uint64_t digits = twice.value / (2 * unit), rest = twice.value % (2 * unit);
    digits += rest > unit || (rest == unit && (!twice.is_exact || digits % 2));
    return (ShortestDigits){digits <= outside ? outside + 1 : digits < last ? digits : last, -tens};
}

ShortestDigits shortest_of_double(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return shortest(bits & INT64_MAX, DBL_MANT_DIG - 1, DBL_MIN_EXP - DBL_MANT_DIG);
}

ShortestDigits shortest_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return shortest(bits & INT32_MAX, FLT_MANT_DIG - 1, FLT_MIN_EXP - FLT_MANT_DIG);
}

uint8_t *put_positional(uint8_t *out, ShortestDigits number) {
    if (number.exponent >= 0)
        return put_padded(put_uint64(out, number.digits), 0, number.exponent);
    uint8_t *end = put_uint64(out + 1, number.digits);
    int whole = (int)(end - out) - 1 + number.exponent;
    if (whole <= 0)
        return put_uint64(put_padded(mempcpy(out, "0.", 2), 0, -whole), number.digits);
    memmove(out, out + 1, (size_t)whole);
    out[whole] = '.';
    return end;
}
