#include "chudf/base/decimal.h"

#include "chudf/base/numeral.h"

_Static_assert((int)DECIMAL_TEXT_CAPACITY >= NUMERAL_CAPACITY, "put_scaled needs that much");

size_t decimal_format(const uint8_t *bytes, size_t width, int scale,
                      char text[DECIMAL_TEXT_CAPACITY]) {
    uint8_t *end = put_scaled((uint8_t *)text, bytes, width, true, 0);
    return (size_t)((char *)put_uint64(mempcpy(end, "E-", 2), (uint64_t)scale) - text);
}

DecimalFit decimal_fit(Slice text, int precision, int scale, uint8_t *bytes, size_t width) {
    Numeral numeral;
    ScaledNumeral scaled;
    if (!numeral_parse(text, &numeral))
        return DECIMAL_NOT_A_NUMBER;
    if (!numeral_scale(&numeral, scale, &scaled) || scaled.digits > precision)
        return DECIMAL_TOO_LARGE;
    if (scaled.rest == REST_ABOVE_HALF || (scaled.rest == REST_HALF && scaled.limbs[0] % 2)) {
        if (scaled.nines == precision)
            return DECIMAL_TOO_LARGE;
        limbs_multiply_add(scaled.limbs, LIMBS_256, 1, 1);
    }
    if (numeral.is_negative)
        limbs_negate(scaled.limbs, LIMBS_256);
    memcpy(bytes, scaled.limbs, width);
    return scaled.rest == REST_NONE ? DECIMAL_EXACT : DECIMAL_ROUNDED;
}
