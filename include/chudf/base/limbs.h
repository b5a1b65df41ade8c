/* Unsigned integers of `count` 64-bit limbs, the least significant first. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { LIMBS_256 = 4, DIGITS_PER_LIMB = 19 };

/* Returns what does not fit. */
static inline uint64_t limbs_multiply_add(uint64_t *limbs, int count, uint64_t factor,
                                          uint64_t addend) {
    __uint128_t carry = addend;
    for (int i = 0; i < count; i++) {
        carry += (__uint128_t)limbs[i] * factor;
        limbs[i] = (uint64_t)carry;
        carry >>= 64;
    }
    return (uint64_t)carry;
}

/* Returns the remainder. */
static inline uint64_t limbs_divide(uint64_t *limbs, int count, uint64_t divisor) {
    __uint128_t remainder = 0;
    for (int i = count - 1; i >= 0; i--) {
        remainder = remainder << 64 | limbs[i];
        limbs[i] = (uint64_t)(remainder / divisor);
        remainder %= divisor;
    }
    return (uint64_t)remainder;
}

/* In two's complement. */
static inline void limbs_negate(uint64_t *limbs, int count) {
    bool carry = true;
    for (int i = 0; i < count; i++) {
        limbs[i] = ~limbs[i] + carry;
        carry = carry && limbs[i] == 0;
    }
}

static inline bool limbs_are_zero(const uint64_t *limbs, int count) {
    uint64_t any = 0;
    for (int i = 0; i < count; i++)
        any |= limbs[i];
    return any == 0;
}
