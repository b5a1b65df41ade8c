/* Numbers in decimal digits, and integers from and to them. float_text.h has the floats. */
#pragma once

#include "chudf/base/bytes.h"
#include "chudf/base/limbs.h"

/* The parts of text such as -1.5e3. */
typedef struct Numeral {
    bool is_negative;
    Slice whole;
    Slice fraction;
    int64_t exponent;
} Numeral;

/* Reads the longest numeral at `at`, and returns its end, or NULL. It may have a plus sign, leading
 * zeros, and digits on only one side of the point. */
const uint8_t *numeral_scan(const uint8_t *at, const uint8_t *end, Numeral *numeral);

/* False unless all of the text is one numeral. */
static inline bool numeral_parse(Slice text, Numeral *numeral) {
    const uint8_t *end = numeral_scan(text.data, slice_end(text), numeral);
    return end && end == slice_end(text);
}

static inline size_t numeral_digit_count(const Numeral *numeral) {
    return numeral->whole.size + numeral->fraction.size;
}

/* Counts through the whole part and then the fraction. */
static inline unsigned numeral_digit(const Numeral *numeral, size_t index) {
    size_t whole = numeral->whole.size;
    return (index < whole ? numeral->whole.data[index] : numeral->fraction.data[index - whole]) -
           '0';
}

/* The index of the first digit that is not 0, or the number of digits. */
size_t numeral_first_significant(const Numeral *numeral);

/* The magnitude of a numeral times a power of ten, cut at the point. */
typedef struct ScaledNumeral {
    uint64_t limbs[LIMBS_256];
    int64_t digits; /* Before the point, without leading zeros. It is negative for 0.01. */
    int nines;      /* How many of them are 9. */
    enum { REST_NONE, REST_BELOW_HALF, REST_HALF, REST_ABOVE_HALF } rest;
} ScaledNumeral;

/* False if that needs over 256 bits. */
bool numeral_scale(const Numeral *numeral, int scale, ScaledNumeral *scaled);

typedef enum IntegerFit { INTEGER_FITS, INTEGER_HAS_FRACTION, INTEGER_OUT_OF_RANGE } IntegerFit;

/* Stores the numeral times ten to `scale` as a little-endian integer of up to 32 bytes. */
IntegerFit numeral_to_integer(const Numeral *numeral, int scale, size_t width, bool is_signed,
                              uint8_t *bytes);

/* The same for text such as -0xFF. False if the text has another form. */
bool hexadecimal_to_integer(Slice text, size_t width, bool is_signed, uint8_t *bytes,
                            IntegerFit *fit);

/* Whether a sign and a magnitude make an integer of at most 8 bytes. */
static inline bool magnitude_fits(uint64_t magnitude, bool is_negative, size_t width,
                                  bool is_signed) {
    uint64_t most = UINT64_MAX >> (64 - 8 * width + is_signed);
    return magnitude <= (is_negative ? is_signed * (most + 1) : most);
}

/* The number that eight digits spell, the first in the lowest byte. */
static inline uint64_t join_8_digits(uint64_t digits) {
    digits = ((digits & EACH_BYTE(0x0F)) * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FFU;
    digits = (digits * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFFU;
    return digits * ((uint64_t)10000 << 32 | 1) >> 32;
}

/* The same for sixteen bytes of 0 to 9. */
static inline uint64_t join_16_digits(Bytes16 digits) {
#ifdef __SSE2__
    typedef uint16_t Unsigned __attribute__((vector_size(16)));
    typedef int16_t Signed __attribute__((vector_size(16)));
    typedef int32_t Sums __attribute__((vector_size(16)));
    Signed pairs = (Signed)((Unsigned)digits * (10 << 8 | 1) >> 8);
    Sums sums = __builtin_ia32_pmaddwd128(pairs, (Signed){100, 1, 100, 1, 100, 1, 100, 1});
    Signed fours = __builtin_ia32_packssdw128(sums, sums);
    uint64_t eights = ((Halves)__builtin_ia32_pmaddwd128(fours, (Signed){10000, 1, 10000, 1}))[0];
    return (eights & UINT32_MAX) * 100000000 + (eights >> 32);
#else
    return join_8_digits(((Halves)digits)[0]) * 100000000 + join_8_digits(((Halves)digits)[1]);
#endif
}

/* Multiplying by one of these, modulo 2^64, divides a multiple of that power of five. */
#define FIFTH 0xCCCCCCCCCCCCCCCDU
#define FOUR_INVERSES(first)                                                                       \
    (first), (first)*FIFTH, (first)*FIFTH *FIFTH, (first)*FIFTH *FIFTH *FIFTH
#define FIFTH_4 (FIFTH * FIFTH * FIFTH * FIFTH)

/* Reads digits, and returns their end. NULL if there are none, or they need over 64 bits. */
static ALWAYS_INLINE const uint8_t *scan_uint64(const uint8_t *at, const uint8_t *end,
                                                uint64_t *value) {
    static const uint64_t INVERSES[] = {FOUR_INVERSES(1U), FOUR_INVERSES(FIFTH_4),
                                        FOUR_INVERSES(FIFTH_4 * FIFTH_4),
                                        FOUR_INVERSES(FIFTH_4 * FIFTH_4 * FIFTH_4)};
    static const uint64_t MASKS[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    const uint8_t *start = at;
    uint64_t number = 0;
    /* A loop over each digit would mispredict its end, as the lengths in a column differ. So zeros
     * pad the number to sixteen digits, and are divided away. */
    if (LIKELY(end - at >= 16)) {
        Bytes16 bytes = load_16_bytes(at);
        unsigned count = count_leading_digits(bytes), zeros = 16 - count;
        if (UNLIKELY(count == 0))
            return NULL;
        Bytes16 digits = (bytes - '0') & load_16_bytes((const uint8_t *)MASKS + zeros);
        *value = number = (join_16_digits(digits) >> zeros) * INVERSES[zeros];
        at += count;
        if (LIKELY(zeros))
            return at;
    }
    for (; at < end && byte_is_digit(*at); at++)
        if (UNLIKELY(__builtin_mul_overflow(number, 10, &number) ||
                     __builtin_add_overflow(number, (unsigned)(*at - '0'), &number)))
            return NULL;
    *value = number;
    return at > start ? at : NULL;
}

/* The room that each of the writers below needs, which may be more than they keep. Each returns
 * the end of its text. */
enum { NUMERAL_CAPACITY = 96 };

/* A number below 10^8 as eight bytes of 0 to 9, the first digit in the lowest. */
static inline uint64_t spread_digits(uint64_t value) {
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t high = (fours * 10486 >> 20) & 0x0000007F0000007FU;
    uint64_t pairs = (fours - high * 100) << 16 | high;
    high = (pairs * 103 >> 10) & 0x000F000F000F000FU;
    return (pairs - high * 10) << 8 | high;
}

uint8_t *put_long_uint64(uint8_t *out, uint64_t value);

static ALWAYS_INLINE uint8_t *put_uint64(uint8_t *out, uint64_t value) {
    if (value >= 100000000)
        return put_long_uint64(out, value);
    uint64_t digits = spread_digits(value);
    unsigned zeros = (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    digits = (digits | EACH_BYTE('0')) >> 8 * zeros;
    memcpy(out, &digits, 8);
    return out + 8 - zeros;
}

static ALWAYS_INLINE uint8_t *put_int64(uint8_t *out, int64_t value) {
    *out = '-';
    return put_uint64(out + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* The last `count` digits, with leading zeros. */
static inline uint8_t *put_padded(uint8_t *out, uint64_t value, int count) {
    for (int i = count - 1; i >= 0; i--, value /= 10)
        out[i] = (uint8_t)('0' + value % 10);
    return out + count;
}

/* The inverse of numeral_to_integer, without trailing zeros in the fraction. */
uint8_t *put_scaled(uint8_t *out, const uint8_t *bytes, size_t width, bool is_signed, int scale);
