/* Growable bytes. A zeroed Buffer is empty and ready. */
#pragma once

#include "chudf/base/compiler.h"
#include "chudf/base/slice.h"

#define LEB128_MAX_BYTES 10

typedef struct Buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
} Buffer;

COLD void buffer_grow(Buffer *buffer, size_t extra);
void buffer_free(Buffer *buffer);

/* Frees a large buffer that holds nothing. */
void buffer_trim(Buffer *buffer);

/* Returns where the next `extra` bytes go, never NULL. The caller adds to `size`. */
static inline uint8_t *buffer_reserve(Buffer *buffer, size_t extra) {
    if (UNLIKELY(buffer->capacity - buffer->size <= extra))
        buffer_grow(buffer, extra);
    return buffer->data + buffer->size;
}

/* Adds `size` bytes for the caller to fill. */
static inline uint8_t *buffer_extend(Buffer *buffer, size_t size) {
    uint8_t *start = buffer_reserve(buffer, size);
    buffer->size += size;
    return start;
}

static inline void buffer_append(Buffer *buffer, const void *data, size_t size) {
    if (size)
        memcpy(buffer_extend(buffer, size), data, size);
}

static inline void buffer_put_slice(Buffer *buffer, Slice slice) {
    slice_copy_to(buffer_extend(buffer, slice.size), slice);
}

static inline void buffer_put_byte(Buffer *buffer, uint8_t byte) {
    *buffer_extend(buffer, 1) = byte;
}

/* The low `width` bytes (at most 8) of `value`, little-endian. */
static inline void buffer_put_integer(Buffer *buffer, uint64_t value, size_t width) {
    memcpy(buffer_reserve(buffer, 8), &value, 8);
    buffer->size += width;
}

static inline void buffer_put_leb128(Buffer *buffer, uint64_t value) {
    uint8_t *start = buffer_reserve(buffer, LEB128_MAX_BYTES);
    uint8_t *at = start;
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    buffer->size += (size_t)(at - start);
}

/* A wire string: its LEB128 length, then its bytes. */
static inline void buffer_put_string(Buffer *buffer, Slice text) {
    if (LIKELY(text.size < 0x80)) {
        uint8_t *start = buffer_extend(buffer, text.size + 1);
        *start = (uint8_t)text.size;
        slice_copy_to(start + 1, text);
        return;
    }
    buffer_put_leb128(buffer, text.size);
    buffer_put_slice(buffer, text);
}

static inline Slice buffer_slice(const Buffer *buffer) {
    return (Slice){buffer->data ? buffer->data : (const uint8_t *)"", buffer->size};
}

void buffer_put_zeros(Buffer *buffer, size_t count);
void buffer_put_text(Buffer *buffer, const char *text);
PRINTF_LIKE(2, 3) void buffer_printf(Buffer *buffer, const char *format, ...);

/* Inserts a count at `position`, for content whose length was unknown when it began. */
void buffer_insert_leb128(Buffer *buffer, size_t position, uint64_t value);

/* The same, but quicker for a short count: buffer_begin_count keeps one byte for it. */
static inline size_t buffer_begin_count(Buffer *buffer) {
    buffer_extend(buffer, 1);
    return buffer->size - 1;
}

static inline void buffer_end_count(Buffer *buffer, size_t position, uint64_t count) {
    buffer->data[position] = (uint8_t)(count < 0x80 ? count : count | 0x80);
    if (count >= 0x80)
        buffer_insert_leb128(buffer, position + 1, count >> 7);
}

/* The content as a C string, valid until the next change. */
char *buffer_text(Buffer *buffer);
