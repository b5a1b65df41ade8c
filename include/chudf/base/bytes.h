/* Classes of bytes, and a search for those that end or interrupt text. */
#pragma once

#include "chudf/base/slice.h"

static inline bool byte_is_digit(int byte) { return (unsigned)(byte - '0') <= 9; }

/* -1 for a byte that is no hexadecimal digit. */
static inline int hex_digit_value(int byte) {
    if (byte_is_digit(byte))
        return byte - '0';
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'f' ? (byte | 0x20) - 'a' + 10 : -1;
}

#define EACH_BYTE(byte) (0x0101010101010101U * (byte))

/* How many of eight bytes, from the lowest, are digits. */
static inline unsigned count_leading_digits(uint64_t bytes) {
    uint64_t values = bytes ^ EACH_BYTE('0');
    uint64_t others = ((values + EACH_BYTE(0x80 - 10)) | values) & EACH_BYTE(0x80);
    return others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
}

static inline const uint8_t *skip_digits(const uint8_t *at, const uint8_t *end) {
    for (unsigned count; end - at >= 8; at += 8)
        if ((count = count_leading_digits(load_unsigned(at, 8))) < 8)
            return at + count;
    while (at < end && byte_is_digit(*at))
        at++;
    return at;
}

static inline Slice slice_between(const uint8_t *start, const uint8_t *end) {
    return (Slice){start, (size_t)(end - start)};
}

static inline const uint8_t *slice_end(Slice slice) { return slice.data + slice.size; }

static inline bool slice_starts_with(Slice slice, Slice start) {
    return slice.size >= start.size && slice_equals((Slice){slice.data, start.size}, start);
}

/* The slice without any of `bytes` at either end. */
static inline Slice slice_without(Slice slice, const char *bytes) {
    const uint8_t *at = slice.data, *end = slice_end(slice);
    while (at < end && memchr(bytes, *at, strlen(bytes)))
        at++;
    while (at < end && memchr(bytes, end[-1], strlen(bytes)))
        end--;
    return slice_between(at, end);
}

/* The first byte that is less than `below`, or is `one` or `other`. `end` if there is none. */
static ALWAYS_INLINE const uint8_t *find_special(const uint8_t *at, const uint8_t *end,
                                                 uint8_t below, uint8_t one, uint8_t other) {
    typedef uint8_t Bytes __attribute__((vector_size(16)));
    typedef uint64_t Halves __attribute__((vector_size(16)));
    while (end - at >= 8) {
        /* Near the end, the two halves overlap. */
        const uint8_t *second = end - at >= 16 ? at + 8 : end - 8;
        Bytes bytes = (Bytes)(Halves){load_unsigned(at, 8), load_unsigned(second, 8)};
        Halves found = (Halves)((bytes < below) | (bytes == one) | (bytes == other));
        if (found[0])
            return at + __builtin_ctzll(found[0]) / 8;
        if (found[1])
            return second + __builtin_ctzll(found[1]) / 8;
        at = second + 8;
    }
    while (at < end && *at >= below && *at != one && *at != other)
        at++;
    return at;
}
