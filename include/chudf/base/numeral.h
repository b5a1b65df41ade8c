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

/* The number that the lowest `count` of eight bytes spell, from 1 to 8 digits. */
static inline uint64_t join_digits(uint64_t bytes, unsigned count) {
    uint64_t digits = (bytes & EACH_BYTE(0x0F)) << (64 - 8 * count);
    digits = (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FFU;
    digits = (digits * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFFU;
    return digits * ((uint64_t)10000 << 32 | 1) >> 32;
}

/* Reads digits, and returns their end. NULL if there are none, or they need over 64 bits. */
static ALWAYS_INLINE const uint8_t *scan_uint64(const uint8_t *at, const uint8_t *end,
                                                uint64_t *value) {
    static const uint32_t POWERS[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    const uint8_t *start = at;
    uint64_t number = 0;
    /* A loop over each digit would mispredict its end, as the lengths in a column differ. */
    if (LIKELY(end - at >= 16)) {
        uint64_t first = load_unsigned(at, 8), second = load_unsigned(at + 8, 8);
        unsigned count = count_leading_digits(first);
        if (count < 8) {
            *value = count ? join_digits(first, count) : 0;
            return count ? at + count : NULL;
        }
        count = count_leading_digits(second);
        *value = number =
            join_digits(first, 8) * POWERS[count] + (count ? join_digits(second, count) : 0);
        at += 8 + count;
        if (LIKELY(count < 8))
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
