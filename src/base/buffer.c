#include "chudf/base/buffer.h"

#include "chudf/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { SMALLEST_CAPACITY = 64, KEPT_CAPACITY = 64 * 1024 };

void buffer_grow(Buffer *buffer, size_t extra) {
    size_t needed = buffer->size + extra + SMALLEST_CAPACITY;
    buffer->capacity = buffer->capacity * 2 > needed ? buffer->capacity * 2 : needed;
    buffer->data = reallocate(buffer->data, buffer->capacity);
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}

void buffer_trim(Buffer *buffer) {
    if (buffer->size == 0 && buffer->capacity > KEPT_CAPACITY)
        buffer_free(buffer);
}

void buffer_put_zeros(Buffer *buffer, size_t count) {
    memset(buffer_extend(buffer, count), 0, count);
}

void buffer_put_text(Buffer *buffer, const char *text) { buffer_put_slice(buffer, slice_of(text)); }

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf((char *)buffer_reserve(buffer, size + 1), size + 1, format, arguments);
    va_end(arguments);
    buffer->size += size;
}

void buffer_insert_leb128(Buffer *buffer, size_t position, uint64_t value) {
    size_t end = buffer->size;
    buffer_put_leb128(buffer, value);
    size_t size = buffer->size - end;
    uint8_t count[LEB128_MAX_BYTES];
    memcpy(count, buffer->data + end, size);
    memmove(buffer->data + position + size, buffer->data + position, end - position);
    memcpy(buffer->data + position, count, size);
}

char *buffer_text(Buffer *buffer) {
    *buffer_reserve(buffer, 1) = '\0';
    return (char *)buffer->data;
}
