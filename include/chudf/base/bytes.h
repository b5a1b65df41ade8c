/* Classes of bytes, and a search for those that end or interrupt text. */
#pragma once

#include "chudf/base/slice.h"

static inline bool byte_is_digit(int byte) { return (unsigned)(byte - '0') <= 9; }

static inline bool byte_is_among(uint8_t byte, const char *bytes) {
    while (*bytes && (uint8_t)*bytes != byte)
        bytes++;
    return *bytes;
}

/* -1 for a byte that is no hexadecimal digit. */
static inline int hex_digit_value(int byte) {
    if (byte_is_digit(byte))
        return byte - '0';
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'f' ? (byte | 0x20) - 'a' + 10 : -1;
}

typedef uint8_t Bytes16 __attribute__((vector_size(16)));
typedef uint64_t Halves __attribute__((vector_size(16)));

static inline Bytes16 load_16_bytes(const uint8_t *at) {
    Bytes16 bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* The index of the first byte for which a comparison held, or 16. */
static inline unsigned first_true(Bytes16 results) {
#ifdef __SSE2__
    typedef char Chars __attribute__((vector_size(16)));
    return (unsigned)__builtin_ctz((unsigned)__builtin_ia32_pmovmskb128((Chars)results) | 1U << 16);
#else
    Halves halves = (Halves)results;
    return halves[0]   ? (unsigned)__builtin_ctzll(halves[0]) / 8
           : halves[1] ? (unsigned)__builtin_ctzll(halves[1]) / 8 + 8
                       : 16;
#endif
}

static inline unsigned count_leading_digits(Bytes16 bytes) {
    return first_true((Bytes16)((Bytes16)(bytes - '0') > 9));
}

static inline const uint8_t *skip_digits(const uint8_t *at, const uint8_t *end) {
    for (unsigned count; end - at >= 16; at += 16)
        if ((count = count_leading_digits(load_16_bytes(at))) < 16)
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
    while (at < end && byte_is_among(*at, bytes))
        at++;
    while (at < end && byte_is_among(end[-1], bytes))
        end--;
    return slice_between(at, end);
}

static ALWAYS_INLINE unsigned first_special(Bytes16 bytes, uint8_t below, uint8_t one,
                                            uint8_t other) {
    return first_true((Bytes16)((bytes < below) | (bytes == one) | (bytes == other)));
}

/* The first byte that is less than `below`, or is `one` or `other`. `end` if there is none. The
 * last load overlaps the one before it, which avoids a loop over single bytes. */
static ALWAYS_INLINE const uint8_t *find_special(const uint8_t *at, const uint8_t *end,
                                                 uint8_t below, uint8_t one, uint8_t other) {
    unsigned index;
    if (end - at >= 16) {
        for (const uint8_t *last = end - 16; at < last; at += 16)
            if ((index = first_special(load_16_bytes(at), below, one, other)) < 16)
                return at + index;
        return end - 16 + first_special(load_16_bytes(end - 16), below, one, other);
    }
    if (end - at >= 8) {
        Halves halves = {load_unsigned(at, 8), load_unsigned(end - 8, 8)};
        index = first_special((Bytes16)halves, below, one, other);
        return index < 8 ? at + index : end - (16 - index);
    }
    while (at < end && *at >= below && *at != one && *at != other)
        at++;
    return at;
}
