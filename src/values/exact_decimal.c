#include "chudf/values/families.h"

#include "chudf/values/exact_decimal.h"

#include <float.h>
#include <math.h>

bool exact_decimal_takes(const Type *from) {
    return from->kind == TYPE_STRING || from->kind == TYPE_DECIMAL || from->kind == TYPE_FLOAT ||
           from->kind == TYPE_INTEGER || from->kind == TYPE_BOOL;
}

static DecimalFit from_text(Slice text, const Type *to, uint8_t *bytes) {
    DecimalFit fit = decimal_fit(text, to->precision, to->scale, bytes, to->width);
    /* That is what ClickHouse makes of a Bool where a String is declared. */
    if (UNLIKELY(fit == DECIMAL_NOT_A_NUMBER) && slice_is_any_case(text, "true"))
        return from_text(slice_of("1"), to, bytes);
    if (UNLIKELY(fit == DECIMAL_NOT_A_NUMBER) && slice_is_any_case(text, "false"))
        return from_text(slice_of("0"), to, bytes);
    return fit;
}

static DecimalFit from_scaled(const uint8_t *number, size_t width, int scale, const Type *to,
                              uint8_t *bytes) {
    char text[DECIMAL_TEXT_CAPACITY];
    size_t size = decimal_format(number, width, scale, text);
    return from_text((Slice){(const uint8_t *)text, size}, to, bytes);
}

static DecimalFit from_unsigned(const uint8_t *number, size_t width, const Type *to,
                                uint8_t *bytes) {
    uint8_t wide[32] = {0};
    memcpy(wide, number, width);
    return wide[sizeof wide - 1] >= 0x80 ? DECIMAL_TOO_LARGE
                                         : from_scaled(wide, sizeof wide, 0, to, bytes);
}

/* The text of the fewest digits that read back as the value, for PyMem_Free. */
static char *shortest_digits(double value, bool is_narrow) {
    for (int digits = 1; is_narrow && digits <= FLT_DECIMAL_DIG; digits++) {
        char *text = PyOS_double_to_string(value, 'e', digits - 1, 0, NULL);
        if (!text || (float)PyOS_string_to_double(text, NULL, NULL) == (float)value)
            return text;
        PyMem_Free(text);
    }
    return PyOS_double_to_string(value, 'r', 0, 0, NULL);
}

static DecimalFit from_float(double value, bool is_narrow, const Type *to, uint8_t *bytes) {
    /* No two numbers of 15 digits share a double, so one that reads back is the shortest. */
    if (!is_narrow && to->scale <= DBL_DIG) {
        double unit = 1;
        for (int i = 0; i < to->scale; i++)
            unit *= 10;
        double whole = nearbyint(value * unit);
        if (fabs(whole) < 1e15 && whole / unit == value) {
            int64_t scaled = (int64_t)whole;
            return from_scaled((const uint8_t *)&scaled, sizeof scaled, to->scale, to, bytes);
        }
    }
    char *text = shortest_digits(value, is_narrow);
    DecimalFit fit = text ? from_text(slice_of(text), to, bytes) : DECIMAL_NOT_A_NUMBER;
    PyMem_Free(text);
    return fit;
}

DecimalFit exact_decimal(const Type *from, Cursor *at, const Type *to, uint8_t *bytes) {
    if (from->kind == TYPE_STRING)
        return from_text(cursor_string(at), to, bytes);
    if (from->kind == TYPE_FLOAT)
        return from_float(take_float(at, from->width), from->width < 8, to, bytes);
    const uint8_t *number = cursor_take(at, from->width);
    return from->kind == TYPE_DECIMAL || from->is_signed
               ? from_scaled(number, from->width, from->scale, to, bytes)
               : from_unsigned(number, from->width, to, bytes);
}
