/* Unchecked reads, for bytes that a Reader has validated or that an encoder wrote. */
#pragma once

#include "chudf/base/compiler.h"
#include "chudf/base/slice.h"

typedef const uint8_t *Cursor;

static inline const uint8_t *cursor_take(Cursor *at, size_t size) {
    const uint8_t *start = *at;
    *at += size;
    return start;
}

static inline uint8_t cursor_byte(Cursor *at) { return *cursor_take(at, 1); }

static inline uint64_t cursor_leb128(Cursor *at) {
    uint64_t byte = cursor_byte(at);
    if (LIKELY(byte < 0x80))
        return byte;
    uint64_t value = byte & 0x7F;
    for (unsigned shift = 7; byte >= 0x80; shift += 7) {
        byte = cursor_byte(at);
        value |= (byte & 0x7F) << shift;
    }
    return value;
}

static ALWAYS_INLINE Slice cursor_string(Cursor *at) {
    size_t size = cursor_leb128(at);
    return (Slice){cursor_take(at, size), size};
}
