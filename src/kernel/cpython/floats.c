#include "chudf/runtime/python.h"

#include "chudf/kernel/floats.h"

#include <math.h>
#include <string.h>

/* Python raises where libm gives NaN or an infinity, or has a rule of its own for them. */
static double finite_or_back(double value) {
    rt_require(isfinite(value));
    return value;
}

#define DEFINE_LIBM_FUNCTION(name)                                                                 \
    double rt_##name(double x) { return finite_or_back(name(x)); }
EACH_LIBM_FUNCTION(DEFINE_LIBM_FUNCTION)

double rt_atan2(double y, double x) { return atan2(finite_or_back(y), finite_or_back(x)); }

double rt_fmod(double a, double b) { return finite_or_back(fmod(a, b)); }

double rt_float_power(double base, double exponent) {
    /* CPython raises the base's magnitude, and puts the sign back for an odd exponent. */
    double size = finite_or_back(pow(fabs(finite_or_back(base)), finite_or_back(exponent)));
    if (!signbit(base) || exponent == 2)
        return size;
    rt_require(exponent == floor(exponent));
    return fmod(exponent, 2) != 0 ? -size : size;
}

/* Where the exact square is this near to a double, no pow with an error below 0.54 of a unit can
 * give another. Those of glibc and musl state 0.52. */
double rt_square(double x) {
    static const double SPLITTER = 0x1p27 + 1, NEAR = 0.46;
    double square = x * x, scaled = x * SPLITTER;
    double high = scaled - (scaled - x), low = x - high;
    double lost = high * high - square + 2 * high * low + low * low;
    uint64_t bits;
    memcpy(&bits, &square, sizeof bits);
    /* Just below a power of two the unit is half as large. */
    double unit = rt_float_from_bits((bits - 1) & UINT64_C(0x7FF) << 52) * 0x1p-52;
    if (LIKELY(square > 0x1p-800 && square < 0x1p800 && fabs(lost) < NEAR * unit))
        return square;
    return rt_float_power(x, 2);
}

double rt_float_modulo(double a, double b) {
    double rest = rt_number(fmod(a, b));
    if (rest == 0)
        return copysign(0, b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

double rt_float_floor_divide(double a, double b) {
    double rest = rt_number(fmod(a, b));
    double quotient = finite_or_back((a - rest) / b);
    if (rest != 0 && (rest < 0) != (b < 0))
        quotient -= 1;
    if (quotient == 0)
        return copysign(0, a / b);
    double whole = floor(quotient);
    return quotient - whole > 0.5 ? whole + 1 : whole;
}

double rt_long_compare(Wide a, double b) {
    /* Rounding keeps the order, so only a tie needs the integer's low bits. */
    double rounded = (double)a;
    if (rounded != b)
        return rounded - b;
    if (b == 0x1p127)
        return -1;
    return (a > (Wide)b) - (a < (Wide)b);
}

static const double POWERS_OF_TEN[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

bool rt_scale_decimal(double value, int64_t digits, uint64_t *scaled) {
    if ((uint64_t)digits >= COUNT_OF(POWERS_OF_TEN))
        return false;
    double product = fabs(value) * POWERS_OF_TEN[digits];
    if (!(product < 0x1p51))
        return false;
    double whole = rt_nearest(product);
    /* The product may have been rounded onto a half, and then its error breaks the tie. */
    if (UNLIKELY(fabs(product - whole) == 0.5)) {
        double error = fma(fabs(value), POWERS_OF_TEN[digits], -product);
        whole = error == 0 ? whole : product + copysign(0.5, error);
    }
    *scaled = (uint64_t)(int64_t)whole;
    return true;
}

double rt_round_to(double value, int64_t digits) {
    uint64_t scaled;
    if (LIKELY(rt_scale_decimal(value, digits, &scaled)))
        return copysign((double)(int64_t)scaled / POWERS_OF_TEN[digits], value);
    PyObject *number = PyFloat_FromDouble(value);
    PyObject *rounded = number ? PyObject_CallMethod(number, "__round__", "L", digits) : NULL;
    double result = rounded ? PyFloat_AS_DOUBLE(rounded) : NAN;
    Py_XDECREF(number);
    Py_XDECREF(rounded);
    PyErr_Clear();
    return rt_number(result);
}
