/* The arithmetic of timedelta that involves floats or rounding. */
#include "chudf/kernel/times.h"

#include <float.h>
#include <math.h>

SpanSum rt_span_add(SpanSum sum, double count, int64_t unit) {
    int64_t units = rt_truncate(count);
    double rest = (count - (double)units) * (double)unit;
    int64_t microseconds = (int64_t)rest;
    return (SpanSum){rt_narrow((Wide)units * unit + microseconds + sum.whole),
                     sum.leftover + (rest - (double)microseconds)};
}

int64_t rt_span_round(SpanSum sum) {
    double nearest = round(sum.leftover);
    if (fabs(nearest - sum.leftover) == 0.5) {
        int64_t below = rt_add(sum.whole, rt_floor(sum.leftover));
        return rt_add(below, below & 1);
    }
    return rt_add(sum.whole, (int64_t)nearest);
}

int64_t rt_divide_nearest(Wide a, Wide b) {
    Wide quotient = rt_wide_floor_divide(a, b);
    Wide below = rt_wide_modulo(a, b), above = b - below;
    bool goes_up = below == above ? quotient & 1 : (below > above) == (b > 0);
    return rt_narrow(rt_wide_add(quotient, goes_up));
}

typedef struct Ratio {
    Wide top;
    Wide bottom;
} Ratio;

static Ratio ratio_of(double value) {
    rt_require(fabs(value) < 0x1p53);
    int exponent;
    int64_t top = (int64_t)ldexp(frexp(value, &exponent), DBL_MANT_DIG);
    return (Ratio){top, rt_wide_shift_left(1, DBL_MANT_DIG - exponent)};
}

int64_t rt_span_multiply(int64_t span, double factor) {
    Ratio ratio = ratio_of(factor);
    return rt_divide_nearest(span * ratio.top, ratio.bottom);
}

int64_t rt_span_divide(int64_t span, double divisor) {
    Ratio ratio = ratio_of(divisor);
    return rt_divide_nearest(rt_wide_multiply(span, ratio.bottom), ratio.top);
}

int64_t rt_from_timestamp(double seconds) {
    int64_t whole = rt_truncate(seconds);
    return rt_narrow((Wide)whole * 1000000 + (int64_t)rt_nearest((seconds - (double)whole) * 1e6));
}
