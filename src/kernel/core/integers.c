#include "chudf/kernel/integers.h"

#include <math.h>

static UnsignedWide magnitude(Wide value) {
    return value < 0 ? -(UnsignedWide)value : (UnsignedWide)value;
}

static int width_of(UnsignedWide value) {
    uint64_t high = (uint64_t)(value >> 64);
    if (high)
        return 128 - __builtin_clzll(high);
    return value ? 64 - __builtin_clzll((uint64_t)value) : 0;
}

Wide rt_long_multiply(Wide a, Wide b) {
    Wide product;
    rt_require(!__builtin_mul_overflow(a, b, &product));
    return product;
}

Wide rt_long_floor_divide(Wide a, Wide b) {
    if (b == -1)
        return rt_wide_subtract(0, a);
    return a / b - (a % b != 0 && (a ^ b) < 0);
}

Wide rt_long_modulo(Wide a, Wide b) {
    Wide rest = b == -1 ? 0 : a % b;
    return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
}

/* Long division to 56 bits or more, with one last bit that tells of any remainder. Converting
 * that to a double rounds as the exact quotient would. */
double rt_long_divide(Wide a, Wide b) {
    enum { ENOUGH_BITS = 56 };
    UnsignedWide divisor = magnitude(b);
    UnsignedWide quotient = magnitude(a) / divisor;
    UnsignedWide rest = magnitude(a) % divisor;
    int exponent = 0;
    while (rest && width_of(quotient) < ENOUGH_BITS) {
        int room = 128 - width_of(rest);
        int bits = room < ENOUGH_BITS ? room : ENOUGH_BITS;
        rest <<= bits;
        quotient = quotient << bits | rest / divisor;
        rest %= divisor;
        exponent -= bits;
    }
    double size = ldexp((double)(quotient | (rest != 0)), exponent);
    return (a < 0) != (b < 0) ? -size : size;
}

double rt_long_to_float(Wide value) { return (double)value; }

Wide rt_power(Wide base, int64_t exponent) {
    Wide result = 1;
    for (; exponent > 0; exponent >>= 1) {
        if (exponent & 1)
            result = rt_wide_multiply(result, base);
        if (exponent > 1)
            base = rt_wide_multiply(base, base);
    }
    return result;
}

uint64_t rt_multiply_modulo(uint64_t a, uint64_t b, uint64_t modulus) {
    return (uint64_t)((UnsignedWide)a * b % modulus);
}

uint64_t rt_power_modulo(Wide base, Wide exponent, Wide modulus) {
    rt_require(exponent >= 0 && modulus > 0 && modulus <= UINT64_MAX);
    uint64_t factor = (uint64_t)rt_wide_modulo(base, modulus);
    uint64_t result = modulus > 1;
    for (; exponent > 0; exponent >>= 1) {
        if (exponent & 1)
            result = rt_multiply_modulo(result, factor, (uint64_t)modulus);
        factor = rt_multiply_modulo(factor, factor, (uint64_t)modulus);
    }
    return result;
}

Wide rt_gcd(Wide a, Wide b) {
    while (b != 0) {
        Wide rest = rt_wide_modulo(a, b);
        a = b;
        b = rest;
    }
    return a < 0 ? rt_wide_subtract(0, a) : a;
}

int64_t rt_bit_length(Wide value) { return width_of(magnitude(value)); }

int64_t rt_bit_count(Wide value) {
    UnsignedWide bits = magnitude(value);
    return __builtin_popcountll((uint64_t)bits) + __builtin_popcountll((uint64_t)(bits >> 64));
}

int64_t rt_range_size(int64_t start, int64_t stop, int64_t step) {
    Wide span = step > 0 ? (Wide)stop - start : (Wide)start - stop;
    if (span <= 0)
        return 0;
    uint64_t stride = (uint64_t)magnitude(step);
    return rt_narrow(stride <= 1 ? span : (Wide)((uint64_t)(span - 1) / stride) + 1);
}
