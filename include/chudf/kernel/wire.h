/* Reads a row's validated RowBinary values, and writes results in that form. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/base/cursor.h"
#include "chudf/kernel/floats.h"
#include "chudf/kernel/text.h"

/* What a kernel exports. Result column i goes to outs[i * stride]. */
typedef void KernelRow(const Slice *values, Buffer *outs, size_t stride);

enum { MOST_HELD_BYTES = 1 << 20 };

EXPORTED COLD void rt_grow_output(Buffer *out, size_t extra);
EXPORTED void rt_put_long_str(Buffer *out, Str text);
EXPORTED void rt_put_padded(Buffer *out, Str text, size_t width);
EXPORTED void rt_put_count(Buffer *out, int64_t count);
EXPORTED void rt_put_items(Buffer *out, const List *list, size_t width);
EXPORTED void rt_put_floats(Buffer *out, const List *list);
EXPORTED void rt_put_wide(Buffer *out, Wide value, size_t width);
EXPORTED void rt_insert_count(Buffer *out, size_t position, int64_t count);
EXPORTED Wide rt_take_wide(Cursor *at, size_t width, bool is_signed);
EXPORTED Str rt_without_padding(Str bytes);

/* An Array whose elements lie on the wire as they do in a List. */
EXPORTED List *rt_take_items(Cursor *at, size_t width);

/* The same where no row changes the list, which then need not be a copy. */
static ALWAYS_INLINE List *rt_view_items(Cursor *at, size_t width) {
    size_t count = cursor_leb128(at);
    List *list = rt_list_new(0, width);
    *list = (List){(void *)cursor_take(at, count * width), (int32_t)count, (int32_t)count};
    return list;
}

static ALWAYS_INLINE int64_t rt_take_signed(Cursor *at, size_t width) {
    return load_signed(cursor_take(at, width), width);
}

static ALWAYS_INLINE uint64_t rt_take_unsigned(Cursor *at, size_t width) {
    return load_unsigned(cursor_take(at, width), width);
}

static ALWAYS_INLINE double rt_take_float32(Cursor *at) {
    float value;
    memcpy(&value, cursor_take(at, sizeof value), sizeof value);
    return rt_number(value);
}

static ALWAYS_INLINE Str rt_take_bytes(Cursor *at) {
    Slice bytes = cursor_string(at);
    return rt_bytes(bytes.data, bytes.size);
}

/* The low `width` bytes, at most 8. */
static ALWAYS_INLINE void rt_put_integer(Buffer *out, uint64_t value, size_t width) {
    size_t size = out->size;
    if (UNLIKELY(out->capacity - size <= sizeof value))
        rt_grow_output(out, sizeof value);
    memcpy(out->data + size, &value, width);
    out->size = size + width;
}

static ALWAYS_INLINE void rt_put_str(Buffer *out, Str text) {
    enum { SHORT = 0x80 };
    if (UNLIKELY(text.size >= SHORT || out->capacity - out->size <= SHORT)) {
        rt_put_long_str(out, text);
        return;
    }
    uint8_t *at = out->data + out->size;
    out->size += text.size + 1;
    *at = (uint8_t)text.size;
    slice_copy_to(at + 1, (Slice){text.data, text.size});
}

static ALWAYS_INLINE void rt_put_float64(Buffer *out, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    rt_put_integer(out, bits, sizeof bits);
}

static ALWAYS_INLINE void rt_put_float32(Buffer *out, double value) {
    float narrow = (float)rt_number(value);
    rt_require(!__builtin_isinf(narrow) || __builtin_isinf(value));
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    rt_put_integer(out, bits, sizeof bits);
}

static ALWAYS_INLINE int64_t rt_held_size(const Buffer *out) { return (int64_t)out->size; }

static ALWAYS_INLINE double rt_take_float64(Cursor *at) {
    return rt_float_from_bits(rt_take_unsigned(at, 8));
}

static ALWAYS_INLINE Str rt_take_fixed(Cursor *at, size_t width) {
    return rt_bytes(cursor_take(at, width), width);
}

/* An item counts as a byte more than it takes, so that empty ones have a limit too. */
static ALWAYS_INLINE void rt_limit_held(const Buffer *out, int64_t start, int64_t items) {
    rt_require(rt_held_size(out) - start + items <= MOST_HELD_BYTES);
}

static ALWAYS_INLINE Cursor rt_argument(const Slice *values, size_t index) {
    return values[index].data;
}

static ALWAYS_INLINE Buffer *rt_column_out(Buffer *outs, size_t stride, size_t index) {
    return outs + index * stride;
}

/* Counts a row that a table function has yielded. False once the kernel holds too much. */
static ALWAYS_INLINE bool rt_count_row(int64_t held_size) {
    return held_size <= MOST_HELD_BYTES && ++rt.rows <= MOST_HELD_BYTES;
}
