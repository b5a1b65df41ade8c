#include "chudf/base/numeral.h"

static const uint8_t *scan_sign(const uint8_t *at, const uint8_t *end, bool *is_negative) {
    *is_negative = at < end && *at == '-';
    return at + (*is_negative || (at < end && *at == '+'));
}

static const uint8_t *scan_exponent(const uint8_t *start, const uint8_t *end, int64_t *exponent) {
    const int64_t beyond_any_text = (int64_t)1 << 40;
    bool is_negative;
    const uint8_t *digits = scan_sign(start + 1, end, &is_negative), *at = digits;
    int64_t value = 0;
    for (; at < end && byte_is_digit(*at); at++)
        value = value < beyond_any_text ? value * 10 + (*at - '0') : value;
    *exponent = is_negative ? -value : value;
    return at > digits ? at : start;
}

const uint8_t *numeral_scan(const uint8_t *at, const uint8_t *end, Numeral *numeral) {
    at = scan_sign(at, end, &numeral->is_negative);
    numeral->whole = slice_between(at, skip_digits(at, end));
    at += numeral->whole.size;
    at += at < end && *at == '.';
    numeral->fraction = slice_between(at, skip_digits(at, end));
    at += numeral->fraction.size;
    numeral->exponent = 0;
    if (numeral_digit_count(numeral) == 0)
        return NULL;
    return at < end && (*at | 0x20) == 'e' ? scan_exponent(at, end, &numeral->exponent) : at;
}

size_t numeral_first_significant(const Numeral *numeral) {
    size_t first = 0;
    while (first < numeral_digit_count(numeral) && numeral_digit(numeral, first) == 0)
        first++;
    return first;
}

static IntegerFit store(uint64_t *limbs, bool is_negative, size_t width, bool is_signed,
                        uint8_t *bytes) {
    is_negative &= !limbs_are_zero(limbs, LIMBS_256);
    if (is_negative)
        limbs_negate(limbs, LIMBS_256);
    const uint8_t *all = (const uint8_t *)limbs;
    bool fits = is_signed ? (all[width - 1] >= 0x80) == is_negative : !is_negative;
    for (size_t i = width; i < LIMBS_256 * sizeof *limbs; i++)
        fits &= all[i] == (is_negative ? 0xFF : 0);
    memcpy(bytes, all, width);
    return fits ? INTEGER_FITS : INTEGER_OUT_OF_RANGE;
}

bool numeral_scale(const Numeral *numeral, int scale, ScaledNumeral *scaled) {
    int64_t count = (int64_t)numeral_digit_count(numeral);
    int64_t first = (int64_t)numeral_first_significant(numeral);
    int64_t point =
        first < count ? (int64_t)numeral->whole.size + numeral->exponent + scale : count;
    *scaled = (ScaledNumeral){.digits = point - first};
    for (int64_t i = point > first ? point : first; i < count; i++) {
        unsigned digit = numeral_digit(numeral, (size_t)i);
        if (i == point && digit >= 5)
            scaled->rest = digit == 5 ? REST_HALF : REST_ABOVE_HALF;
        else if (digit)
            scaled->rest = scaled->rest >= REST_HALF ? REST_ABOVE_HALF : REST_BELOW_HALF;
    }
    for (int64_t i = first; i < point; i++) {
        unsigned digit = i < count ? numeral_digit(numeral, (size_t)i) : 0;
        scaled->nines += digit == 9;
        if (i - first < DIGITS_PER_LIMB)
            scaled->limbs[0] = scaled->limbs[0] * 10 + digit;
        else if (limbs_multiply_add(scaled->limbs, LIMBS_256, 10, digit))
            return false;
    }
    return true;
}

IntegerFit numeral_to_integer(const Numeral *numeral, int scale, size_t width, bool is_signed,
                              uint8_t *bytes) {
    ScaledNumeral scaled;
    bool fits = numeral_scale(numeral, scale, &scaled);
    if (scaled.rest != REST_NONE)
        return INTEGER_HAS_FRACTION;
    return fits ? store(scaled.limbs, numeral->is_negative, width, is_signed, bytes)
                : INTEGER_OUT_OF_RANGE;
}

bool hexadecimal_to_integer(Slice text, size_t width, bool is_signed, uint8_t *bytes,
                            IntegerFit *fit) {
    bool is_negative, overflows = false;
    const uint8_t *end = slice_end(text), *at = scan_sign(text.data, end, &is_negative);
    if (end - at < 3 || at[0] != '0' || (at[1] | 0x20) != 'x')
        return false;
    uint64_t limbs[LIMBS_256] = {0};
    for (at += 2; at < end; at++) {
        int digit = hex_digit_value(*at);
        if (digit < 0)
            return false;
        overflows |= limbs_multiply_add(limbs, LIMBS_256, 16, (uint64_t)digit) != 0;
    }
    *fit = overflows ? INTEGER_OUT_OF_RANGE : store(limbs, is_negative, width, is_signed, bytes);
    return true;
}

static uint8_t *put_eight_digits(uint8_t *out, uint64_t value) {
    uint64_t digits = spread_digits(value) | EACH_BYTE('0');
    memcpy(out, &digits, 8);
    return out + 8;
}

uint8_t *put_long_uint64(uint8_t *out, uint64_t value) {
    return put_eight_digits(put_uint64(out, value / 100000000), value % 100000000);
}

/* Uses the limbs up. */
static uint8_t *put_limbs(uint8_t *out, uint64_t *limbs) {
    if (limbs_are_zero(limbs + 1, LIMBS_256 - 1))
        return put_uint64(out, limbs[0]);
    uint64_t last = limbs_divide(limbs, LIMBS_256, 100000000);
    return put_eight_digits(put_limbs(out, limbs), last);
}

uint8_t *put_scaled(uint8_t *out, const uint8_t *bytes, size_t width, bool is_signed, int scale) {
    uint64_t limbs[LIMBS_256];
    bool is_negative = is_signed && bytes[width - 1] >= 0x80;
    memset(limbs, is_negative ? 0xFF : 0, sizeof limbs);
    memcpy(limbs, bytes, width);
    if (is_negative) {
        limbs_negate(limbs, LIMBS_256);
        *out++ = '-';
    }
    uint8_t *end = put_limbs(out, limbs);
    if (scale == 0)
        return end;
    if (end - out <= scale) {
        size_t zeros = (size_t)(scale + 1 - (end - out));
        memmove(out + zeros, out, (size_t)(end - out));
        memset(out, '0', zeros);
        end += zeros;
    }
    uint8_t *point = end - scale;
    memmove(point + 1, point, (size_t)scale);
    *point = '.';
    while (*end == '0')
        end--;
    return end + (end > point);
}
