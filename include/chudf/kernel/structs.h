/* The fields of the struct module. Each lies `offset` bytes after `start`, and takes `size`. */
#pragma once

#include "chudf/kernel/floats.h"
#include "chudf/kernel/text.h"

static ALWAYS_INLINE void *rt_field_start(Str buffer, int64_t offset) {
    return (void *)(buffer.data + offset);
}

static ALWAYS_INLINE Str rt_field_bytes(const uint8_t *start, size_t offset, size_t size) {
    return rt_bytes(start + offset, size);
}

static ALWAYS_INLINE uint64_t rt_in_order(uint64_t bits, size_t size, bool is_big_endian) {
    return is_big_endian ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
}

static ALWAYS_INLINE uint64_t rt_field_unsigned(const uint8_t *start, size_t offset, size_t size,
                                                bool is_big_endian) {
    return rt_in_order(load_unsigned(start + offset, size), size, is_big_endian);
}

static ALWAYS_INLINE int64_t rt_field_signed(const uint8_t *start, size_t offset, size_t size,
                                             bool is_big_endian) {
    size_t spare = 64 - 8 * size;
    return (int64_t)(rt_field_unsigned(start, offset, size, is_big_endian) << spare) >> spare;
}

/* What becomes of a NaN's payload in another width depends on Python's version. */
static ALWAYS_INLINE double rt_field_float(const uint8_t *start, size_t offset, size_t size,
                                           bool is_big_endian) {
    uint64_t bits = rt_field_unsigned(start, offset, size, is_big_endian);
    float narrow;
    memcpy(&narrow, &bits, sizeof narrow);
    return size == sizeof narrow ? rt_number(narrow) : rt_float_from_bits(bits);
}

static ALWAYS_INLINE void *rt_zeroed_fields(size_t size) {
    return memset(rt_allocate(size), 0, size);
}

static ALWAYS_INLINE void rt_set_field(uint8_t *start, size_t offset, size_t size,
                                       bool is_big_endian, uint64_t value) {
    value = rt_in_order(value, size, is_big_endian);
    memcpy(start + offset, &value, size);
}

static ALWAYS_INLINE void rt_set_field_bytes(uint8_t *start, size_t offset, size_t size,
                                             Str value) {
    slice_copy_to(start + offset, (Slice){value.data, value.size < size ? value.size : size});
}

static ALWAYS_INLINE void rt_set_field_float(uint8_t *start, size_t offset, size_t size,
                                             bool is_big_endian, double value) {
    float narrow = (float)rt_number(value);
    uint64_t bits = 0;
    rt_require(size > sizeof narrow || !__builtin_isinf(narrow) || __builtin_isinf(value));
    memcpy(&bits, size > sizeof narrow ? (void *)&value : (void *)&narrow, size);
    rt_set_field(start, offset, size, is_big_endian, bits);
}
