/* Borrowed bytes. */
#pragma once

#include "chudf/base/compiler.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct Slice {
    const uint8_t *data;
    size_t size;
} Slice;

/* The two arguments of a "%.*s" that quotes user text in a message, shortened. */
#define SLICE_ARGS(slice) (int)((slice).size < 200 ? (slice).size : 200), (const char *)(slice).data

static inline Slice slice_of(const char *text) {
    return (Slice){(const uint8_t *)text, strlen(text)};
}

static inline bool slice_equals(Slice a, Slice b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool slice_is(Slice slice, const char *text) {
    return slice_equals(slice, slice_of(text));
}

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* Reads a little-endian integer of 1, 2, 4 or 8 bytes. */
static inline uint64_t load_unsigned(const uint8_t *data, size_t width) {
    uint64_t wide;
    uint32_t word;
    uint16_t half;
    switch (width) {
    case 8:
        memcpy(&wide, data, 8);
        return wide;
    case 4:
        memcpy(&word, data, 4);
        return word;
    case 2:
        memcpy(&half, data, 2);
        return half;
    default:
        return *data;
    }
}

static inline int64_t load_signed(const uint8_t *data, size_t width) {
    size_t unused_bits = 64 - 8 * width;
    return (int64_t)(load_unsigned(data, width) << unused_bits) >> unused_bits;
}

/* memcpy, without the call for the short values that fill most columns. */
static ALWAYS_INLINE void slice_copy_to(uint8_t *to, Slice value) {
    const uint8_t *from = value.data;
    size_t size = value.size;
    if (size > 32) {
        memcpy(to, from, size);
    } else if (size >= 16) {
        memcpy(to, from, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else if (size >= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size > 0) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

bool slice_is_any_case(Slice slice, const char *text);
Slice slice_trimmed(Slice text);
int slice_compare(Slice a, Slice b);
uint64_t slice_hash(Slice slice, uint64_t seed);

/* A NUL-terminated copy, which the caller frees. */
char *slice_copy(Slice slice);
