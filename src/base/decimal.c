#include "chudf/base/decimal.h"

enum { LIMBS = 4, MOST_DIGITS = 78, DIGITS_PER_LIMB = 19 };
static const uint64_t LIMB_OF_DIGITS = 10000000000000000000U;

static void negate(uint64_t *limbs) {
    bool carry = true;
    for (int i = 0; i < LIMBS; i++) {
        limbs[i] = ~limbs[i] + carry;
        carry = carry && limbs[i] == 0;
    }
}

/* Returns the remainder. */
static uint64_t divide(uint64_t *limbs, uint64_t divisor) {
    __uint128_t remainder = 0;
    for (int i = LIMBS - 1; i >= 0; i--) {
        remainder = remainder << 64 | limbs[i];
        limbs[i] = (uint64_t)(remainder / divisor);
        remainder %= divisor;
    }
    return (uint64_t)remainder;
}

static void multiply_add(uint64_t *limbs, uint64_t factor, uint64_t addend) {
    __uint128_t carry = addend;
    for (int i = 0; i < LIMBS; i++) {
        carry += (__uint128_t)limbs[i] * factor;
        limbs[i] = (uint64_t)carry;
        carry >>= 64;
    }
}

/* Writes at least `least` digits that end at `end`, and returns their start. */
static char *put_digits_before(char *end, uint64_t value, int least) {
    for (; value > 0 || least > 0; value /= 10, least--)
        *--end = (char)('0' + value % 10);
    return end;
}

size_t decimal_format(const uint8_t *bytes, size_t width, int scale,
                      char text[DECIMAL_TEXT_CAPACITY]) {
    uint64_t limbs[LIMBS];
    bool negative = bytes[width - 1] >= 0x80;
    memset(limbs, negative ? 0xFF : 0, sizeof limbs);
    memcpy(limbs, bytes, width);
    if (negative)
        negate(limbs);
    char *end = text + DECIMAL_TEXT_CAPACITY;
    char *start = put_digits_before(end, (uint64_t)scale, 1);
    *--start = '-';
    *--start = 'E';
    while (limbs[1] || limbs[2] || limbs[3])
        start = put_digits_before(start, divide(limbs, LIMB_OF_DIGITS), DIGITS_PER_LIMB);
    start = put_digits_before(start, limbs[0], 1);
    if (negative)
        *--start = '-';
    memmove(text, start, (size_t)(end - start));
    return (size_t)(end - start);
}

/* The number 0.DIGITS times ten to `exponent`, with no leading zero. */
typedef struct Digits {
    uint8_t values[MOST_DIGITS];
    int count;
    bool more; /* A digit past `values` is not zero. */
    int64_t exponent;
    bool negative;
} Digits;

static bool is_digit(uint8_t c) { return c >= '0' && c <= '9'; }

static bool read_sign(const uint8_t **at, const uint8_t *end) {
    bool negative = *at < end && **at == '-';
    *at += *at < end && (negative || **at == '+');
    return negative;
}

static bool read_exponent(const uint8_t *at, const uint8_t *end, int64_t *exponent) {
    const int64_t beyond_any_text = (int64_t)1 << 40;
    bool negative = read_sign(&at, end);
    int64_t value = 0;
    const uint8_t *start = at;
    for (; at < end && is_digit(*at); at++)
        value = value < beyond_any_text ? value * 10 + (*at - '0') : value;
    *exponent += negative ? -value : value;
    return at > start && at == end;
}

static bool read_digits(Slice text, Digits *digits) {
    const uint8_t *at = text.data;
    const uint8_t *end = at + text.size;
    digits->negative = read_sign(&at, end);
    bool seen_point = false;
    bool seen_digit = false;
    for (; at < end && (is_digit(*at) || (*at == '.' && !seen_point)); at++) {
        if (*at == '.') {
            seen_point = true;
            continue;
        }
        seen_digit = true;
        if (*at == '0' && digits->count == 0) {
            digits->exponent -= seen_point;
            continue;
        }
        digits->exponent += !seen_point;
        if (digits->count < MOST_DIGITS)
            digits->values[digits->count++] = (uint8_t)(*at - '0');
        else
            digits->more |= *at != '0';
    }
    return seen_digit &&
           (at == end || ((*at | 0x20) == 'e' && read_exponent(at + 1, end, &digits->exponent)));
}

static bool rounds_up(const Digits *digits, int kept) {
    if (kept >= digits->count || digits->values[kept] != 5)
        return kept < digits->count && digits->values[kept] > 5;
    bool above_half = digits->more;
    for (int i = kept + 1; i < digits->count; i++)
        above_half |= digits->values[i] != 0;
    return above_half || (kept > 0 && digits->values[kept - 1] % 2 == 1);
}

static bool drops_digits(const Digits *digits, int64_t kept) {
    bool drops = digits->more;
    for (int64_t i = kept > 0 ? kept : 0; i < digits->count; i++)
        drops |= digits->values[i] != 0;
    return drops;
}

DecimalFit decimal_fit(Slice text, int precision, int scale, uint8_t *bytes, size_t width) {
    Digits digits = {0};
    if (!read_digits(text, &digits))
        return DECIMAL_NOT_A_NUMBER;
    uint64_t limbs[LIMBS] = {0};
    int64_t kept = digits.count ? digits.exponent + scale : -1;
    if (kept > precision)
        return DECIMAL_TOO_LARGE;
    bool all_nines = true;
    for (int i = 0; i < kept; i++) {
        uint8_t digit = i < digits.count ? digits.values[i] : 0;
        all_nines &= digit == 9;
        if (i < DIGITS_PER_LIMB)
            limbs[0] = limbs[0] * 10 + digit;
        else
            multiply_add(limbs, 10, digit);
    }
    if (kept >= 0 && rounds_up(&digits, (int)kept)) {
        if (all_nines && kept == precision)
            return DECIMAL_TOO_LARGE;
        multiply_add(limbs, 1, 1);
    }
    if (digits.negative)
        negate(limbs);
    memcpy(bytes, limbs, width);
    return drops_digits(&digits, kept) ? DECIMAL_ROUNDED : DECIMAL_EXACT;
}
