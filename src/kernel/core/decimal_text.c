/* Decimals as text, in both directions. */
#include "chudf/kernel/decimals.h"

#include "chudf/base/bytes.h"
#include "chudf/kernel/numerals.h"

static bool starts_with(const uint8_t *at, const uint8_t *end, const char *word) {
    size_t size = strlen(word);
    for (size_t i = 0; i < size; i++)
        if (at + i == end || (at[i] | CASE_BIT) != word[i])
            return false;
    return true;
}

/* For text that is no plain number. It hands back unless CPython is sure to refuse it. */
static COLD bool refuse(Str text, const uint8_t *after_sign) {
    const uint8_t *end = text.data + text.size;
    rt_require(rt_is_ascii(text) && !memchr(text.data, '_', text.size));
    rt_require(!starts_with(after_sign, end, "nan") && !starts_with(after_sign, end, "snan") &&
               !starts_with(after_sign, end, "inf"));
    const DecimalContext *context = decimal_context();
    rt_require((context->traps & SIGNAL_INVALID) == SIGNAL_INVALID &&
               context->flags & SIGNAL_INVALID);
    return false;
}

static const uint8_t *take_sign(const uint8_t *at, const uint8_t *end, bool *is_negative) {
    *is_negative = at < end && *at == '-';
    return at + (*is_negative || (at < end && *at == '+'));
}

static const uint8_t *take_digits(const uint8_t *at, const uint8_t *end, Wide *number) {
    for (; at < end && byte_is_digit(*at); at++) {
        rt_require(*number < (Wide)1 << 123);
        *number = *number * 10 + (*at - '0');
    }
    return at;
}

bool rt_parse_decimal(Str text, Decimal *x) {
    if (text.size && (*text.data <= ' ' || text.data[text.size - 1] <= ' '))
        text = rt_strip_spaces(text, BOTH_SIDES, STR_SPACE);
    bool is_negative, is_small = false;
    Wide coefficient = 0, exponent = 0;
    const uint8_t *end = text.data + text.size, *start = take_sign(text.data, end, &is_negative);
    const uint8_t *point = take_digits(start, end, &coefficient);
    bool has_point = point < end && *point == '.';
    const uint8_t *at = has_point ? take_digits(point + 1, end, &coefficient) : point;
    int64_t places = at - point - has_point;
    bool has_digits = at - start > has_point;
    if (at < end && (*at | CASE_BIT) == 'e') {
        const uint8_t *digits = take_sign(at + 1, end, &is_small);
        at = take_digits(digits, end, &exponent);
        has_digits &= at > digits;
    }
    if (!has_digits || at < end)
        return refuse(text, start);
    *x = rt_decimal(coefficient, rt_narrow((is_small ? -exponent : exponent) - places));
    x->is_negative = is_negative;
    return true;
}

static uint8_t *put(uint8_t *out, const uint8_t *data, size_t size) {
    slice_copy_to(out, (Slice){data, size});
    return out + size;
}

/* The coefficient, with a point before its last `places` digits. */
static Str with_point(Decimal x, size_t places) {
    Str digits = rt_int_to_str((Wide)x.coefficient, 10);
    size_t whole = digits.size > places ? digits.size - places : 0;
    uint8_t *start = rt_reserve(digits.size + places + sizeof "-0."), *out = start;
    *out = '-';
    out += x.is_negative;
    *out = '0';
    out = whole ? put(out, digits.data, whole) : out + 1;
    *out = '.';
    out += places > 0;
    for (size_t i = digits.size; i < places; i++)
        *out++ = '0';
    rt.top = put(out, digits.data + whole, digits.size - whole);
    return rt_bytes(start, (size_t)(rt.top - start));
}

Str rt_decimal_to_str(Decimal x) {
    enum { LEAST_PLAIN = -6 };
    int64_t adjusted = rt_decimal_adjusted(x);
    if (LIKELY(x.exponent <= 0 && adjusted >= LEAST_PLAIN))
        return with_point(x, (size_t)-x.exponent);
    Str parts[] = {
        with_point(x, (size_t)(adjusted - x.exponent)),
        rt_char_to_str(decimal_has_capitals() ? 'E' : 'e'),
        rt_with_sign(rt_int_to_str(adjusted, 10)),
    };
    return rt_str_concatenate_all(COUNT_OF(parts), parts);
}

Str rt_decimal_to_fixed(Decimal x, int64_t digits) {
    Wide scaled = rt_decimal_to_int(x, digits, ROUND_AS_CONTEXT);
    x.coefficient = (UnsignedWide)(scaled < 0 ? -scaled : scaled);
    return with_point(x, (size_t)digits);
}

Str decimal_numeral(Decimal x) {
    Str parts[] = {with_point(x, 0), rt_char_to_str('E'), rt_int_to_str(x.exponent, 10)};
    return rt_str_concatenate_all(COUNT_OF(parts), parts);
}

double rt_decimal_to_float(Decimal x) {
    enum { MOST_EXACT_POWER = 22 };
    double value = 0, divisor = 1;
    if (!rt_is_exact((Wide)x.coefficient) || x.exponent > 0 || x.exponent < -MOST_EXACT_POWER) {
        rt_parse_float(decimal_numeral(x), &value);
        return value;
    }
    /* Both are exact, so the one division rounds correctly. */
    for (int i = x.exponent; i < 0; i++)
        divisor *= 10;
    value = (double)(int64_t)x.coefficient / divisor;
    return x.is_negative ? -value : value;
}
