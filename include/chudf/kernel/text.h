/* str and bytes. Positions count characters, and bounds may be negative or past the end. */
#pragma once

#include "chudf/base/slice.h"
#include "chudf/kernel/lists.h"

typedef uint32_t Char; /* A str of one code point, which is no surrogate. */

/* Valid UTF-8 for a str. In bytes and in ASCII, `length` equals `size`. */
typedef struct Str {
    const uint8_t *data;
    uint32_t size;
    uint32_t length;
} Str;

enum { LEFT = 1, RIGHT = 2, BOTH_SIDES = LEFT | RIGHT };

/* Bits of rt_ascii_classes. The spaces of bytes lack \x1c to \x1f. */
enum { DIGIT = 1, LOWER = 2, UPPER = 4, STR_SPACE = 8, BYTES_SPACE = 16 };

enum { CASE_BIT = 'a' - 'A' };

/* From this size on, it pays to remember a text rather than to pass over it again. */
enum { LONG_TEXT = 128 };

EXPORTED extern const uint8_t rt_ascii_classes[256];
EXPORTED extern const uint8_t rt_every_byte[256];

EXPORTED Str rt_decode_beyond_ascii(Str bytes);

EXPORTED Str rt_encode_char(Char c);
EXPORTED PURE Char rt_decode_char(const uint8_t *at);
EXPORTED size_t rt_find_offset(Str text, int64_t index);
EXPORTED PURE uint32_t rt_count_chars(const uint8_t *data, size_t size);
EXPORTED PURE uint32_t rt_count_between(Str text, size_t from, size_t to);

EXPORTED PURE int rt_str_compare(Str a, Str b);
EXPORTED Str rt_str_concatenate(Str a, Str b);
EXPORTED Str rt_str_concatenate_all(size_t count, const Str *parts);
EXPORTED Str rt_str_repeat(Str text, int64_t times);
EXPORTED Str rt_stride_any(Str text, int64_t start, int64_t stop, int64_t step);
EXPORTED Str rt_str_join(Str separator, const List *parts);
EXPORTED Str rt_join_chars(Str separator, const List *chars);

/* A bytearray is a List of single bytes. */
EXPORTED Str rt_bytes_from_list(const List *bytes);
EXPORTED void rt_list_add_bytes(List *bytes, Str more);

EXPORTED Str rt_str_pad(Str text, int64_t width, Str fill, int sides);
EXPORTED Str rt_str_zfill(Str text, int64_t width);

EXPORTED int64_t rt_find_text(Str text, Str part, int64_t start, int64_t stop);
EXPORTED int64_t rt_str_rfind(Str text, Str part, int64_t start, int64_t stop);
EXPORTED int64_t rt_str_count(Str text, Str part);
EXPORTED PURE bool rt_str_contains(Str text, Str part);
EXPORTED Str rt_replace_any(Str text, Str old, Str with, int64_t most);

/* The separator must not be empty. A negative `most` sets no limit. */
EXPORTED List *rt_str_split(Str text, Str separator, int64_t most);
EXPORTED List *rt_str_rsplit(Str text, Str separator, int64_t most);

/* `spaces` is STR_SPACE or BYTES_SPACE. */
EXPORTED List *rt_split_words(Str text, int64_t most, int spaces);
EXPORTED Str rt_strip_spaces(Str text, int sides, int spaces);
EXPORTED Str rt_strip_chars(Str text, Str chars, int sides);

/* These know the letters of ASCII alone. */
EXPORTED Str rt_swap_case(Str text, int classes);
EXPORTED bool rt_all_in_classes(Str text, int classes);
EXPORTED bool rt_any_in_classes(Str text, int classes);

static ALWAYS_INLINE bool rt_is_ascii(Str text) { return text.size == text.length; }

static ALWAYS_INLINE bool rt_is_continuation(uint8_t byte) { return (byte & 0xC0) == 0x80; }

static ALWAYS_INLINE size_t rt_size_from_lead(uint8_t lead) {
    return 1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
}

static ALWAYS_INLINE Str rt_bytes(const uint8_t *data, size_t size) {
    return (Str){data, (uint32_t)size, (uint32_t)size};
}

/* Hands back bytes that are not UTF-8. */
static ALWAYS_INLINE Str rt_decode(Str bytes) {
    const uint8_t *data = bytes.data;
    size_t size = bytes.size;
    uint64_t bits = 0;
    if (size >= 8) {
        for (size_t i = 0; i + 8 < size; i += 8)
            bits |= load_unsigned(data + i, 8);
        bits |= load_unsigned(data + size - 8, 8);
    } else if (size >= 4) {
        bits = load_unsigned(data, 4) | load_unsigned(data + size - 4, 4);
    } else if (size > 0) {
        bits = data[0] | data[size / 2] | data[size - 1];
    }
    return UNLIKELY(bits & EACH_BYTE(0x80)) ? rt_decode_beyond_ascii(bytes) : bytes;
}

static ALWAYS_INLINE int64_t rt_str_find(Str text, Str part, int64_t start, int64_t stop) {
    if (part.size != 1 || !rt_is_ascii(text) || (uint64_t)start > text.size || stop < text.size)
        return rt_find_text(text, part, start, stop);
    const uint8_t *at = memchr(text.data + start, *part.data, text.size - (size_t)start);
    return at ? at - text.data : -1;
}

/* The piece of `text` between two offsets in bytes. */
static ALWAYS_INLINE Str rt_str_part(Str text, size_t from, size_t to) {
    Str part = rt_bytes(text.data + from, to - from);
    if (UNLIKELY(!rt_is_ascii(text)))
        part.length = rt_count_between(text, from, to);
    return part;
}

static ALWAYS_INLINE Str rt_char_to_str(Char c) {
    return LIKELY(c < 0x80) ? rt_bytes(rt_every_byte + c, 1) : rt_encode_char(c);
}

/* `c` is in ASCII. */
static ALWAYS_INLINE bool rt_char_is(Char c, int classes) { return rt_ascii_classes[c] & classes; }

/* More than 35 for a byte that is a digit in no base. */
static ALWAYS_INLINE int64_t rt_digit_value(uint8_t byte) {
    if (rt_char_is(byte, DIGIT))
        return byte - '0';
    return rt_char_is(byte, LOWER | UPPER) ? (byte | CASE_BIT) - 'a' + 10 : INT8_MAX;
}

static ALWAYS_INLINE bool rt_has_char(Str text, Char c) {
    return LIKELY(c < 0x80) ? memchr(text.data, (int)c, text.size) != NULL
                            : rt_str_contains(text, rt_encode_char(c));
}

static ALWAYS_INLINE Char rt_char_at_offset(Str text, size_t offset) {
    return LIKELY(text.data[offset] < 0x80) ? text.data[offset]
                                            : rt_decode_char(text.data + offset);
}

static ALWAYS_INLINE int64_t rt_char_size(Char c) {
    return LIKELY(c < 0x80) ? 1 : 2 + (c >= 0x800) + (c >= 0x10000);
}

static ALWAYS_INLINE Char rt_next_char(Str text, int64_t *offset) {
    Char c = text.data[*offset];
    if (LIKELY(c < 0x80)) {
        ++*offset;
        return c;
    }
    c = rt_decode_char(text.data + *offset);
    *offset += rt_char_size(c);
    return c;
}

/* `index` is from 0 to the length. */
static ALWAYS_INLINE size_t rt_offset_of(Str text, int64_t index) {
    return LIKELY(rt_is_ascii(text)) ? (size_t)index : rt_find_offset(text, index);
}

static ALWAYS_INLINE Char rt_char_at(Str text, int64_t index) {
    return LIKELY(rt_is_ascii(text)) ? text.data[index]
                                     : rt_decode_char(text.data + rt_find_offset(text, index));
}

static ALWAYS_INLINE Str rt_str_slice(Str text, int64_t start, int64_t stop) {
    start = rt_clamp(start, text.length);
    stop = rt_clamp(stop, text.length);
    stop = stop < start ? start : stop;
    size_t from = rt_offset_of(text, start);
    size_t to = rt_offset_of(text, stop);
    return (Str){text.data + from, (uint32_t)(to - from), (uint32_t)(stop - start)};
}

static ALWAYS_INLINE Str rt_str_stride(Str text, int64_t start, int64_t stop, int64_t step) {
    if (step != -1 || !rt_is_ascii(text))
        return rt_stride_any(text, start, stop, step);
    start = rt_clamp_backwards(start, text.length);
    stop = rt_clamp_backwards(stop, text.length);
    int64_t size = start > stop ? start - stop : 0, i = 0;
    uint8_t *out = rt_reserve((size_t)size + 1);
    for (; i + 8 <= size; i += 8) {
        uint64_t word = __builtin_bswap64(load_unsigned(text.data + start - i - 7, 8));
        memcpy(out + i, &word, 8);
    }
    for (; i < size; i++)
        out[i] = text.data[start - i];
    rt.top = out + size;
    return rt_bytes(out, (size_t)size);
}

/* In short text, a call costs more than replacing or dropping a byte does. */
static ALWAYS_INLINE Str rt_str_replace(Str text, Str old, Str with, int64_t most) {
    enum { SHORT_TEXT = 32 };
    if (old.size != 1 || with.size > 1 || most >= 0 || text.size > SHORT_TEXT)
        return rt_replace_any(text, old, with, most);
    uint8_t *start = rt_reserve(text.size + 1), *out = start;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] != *old.data)
            *out++ = text.data[i];
        else if (with.size)
            *out++ = *with.data;
    }
    rt.top = out;
    uint32_t size = (uint32_t)(out - start);
    return (Str){start, size, text.length - (text.size - size)};
}

static ALWAYS_INLINE bool rt_str_equal(Str a, Str b) {
    return a.size == b.size &&
           ((b.size >= LONG_TEXT && a.data == b.data) || memcmp(a.data, b.data, b.size) == 0);
}

static ALWAYS_INLINE bool rt_starts_with(Str text, Str part) {
    return text.size >= part.size && memcmp(text.data, part.data, part.size) == 0;
}

static ALWAYS_INLINE bool rt_ends_with(Str text, Str part) {
    return text.size >= part.size &&
           memcmp(text.data + text.size - part.size, part.data, part.size) == 0;
}

/* Text that ends at the top of the arena grows in place. */
static ALWAYS_INLINE Str rt_append_char(Str text, Char c) {
    if (UNLIKELY(text.data + text.size != rt.top || rt.top == rt.end || c >= 0x80))
        return rt_str_concatenate(text, rt_char_to_str(c));
    *rt.top++ = (uint8_t)c;
    return (Str){text.data, text.size + 1, text.length + 1};
}
