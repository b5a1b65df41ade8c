/* UTF-8, and the classes of ASCII characters. */
#include "chudf/kernel/text.h"

#define SPACES (STR_SPACE | BYTES_SPACE)

const uint8_t rt_ascii_classes[256] = {
    ['\t' ... '\r'] = SPACES, [0x1C ... 0x1F] = STR_SPACE, [' '] = SPACES,
    ['0' ... '9'] = DIGIT,    ['A' ... 'Z'] = UPPER,       ['a' ... 'z'] = LOWER,
};

#define FOUR(n) (n), (n) + 1, (n) + 2, (n) + 3
#define SIXTEEN(n) FOUR(n), FOUR((n) + 4), FOUR((n) + 8), FOUR((n) + 12)
#define SIXTY_FOUR(n) SIXTEEN(n), SIXTEEN((n) + 16), SIXTEEN((n) + 32), SIXTEEN((n) + 48)

const uint8_t rt_every_byte[256] = {SIXTY_FOUR(0), SIXTY_FOUR(64), SIXTY_FOUR(128),
                                    SIXTY_FOUR(192)};

static bool is_continuation(uint8_t byte) { return (byte & 0xC0) == 0x80; }

static size_t size_from_lead(uint8_t lead) {
    return 1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
}

Char rt_decode_char(const uint8_t *at) {
    size_t size = size_from_lead(*at);
    Char c = size == 1 ? *at : *at & (0x7F >> size);
    for (size_t i = 1; i < size; i++)
        c = c << 6 | (at[i] & 0x3F);
    return c;
}

Str rt_encode_char(Char c) {
    size_t size = (size_t)rt_char_size(c);
    uint8_t *out = rt_reserve(size);
    rt.top += size;
    for (size_t i = size - 1; i > 0; i--, c >>= 6)
        out[i] = 0x80 | (c & 0x3F);
    out[0] = (uint8_t)(size == 1 ? c : 0xFF00 >> size | c);
    return (Str){out, (uint32_t)size, 1};
}

Str rt_decode_beyond_ascii(Str bytes) {
    for (size_t offset = 0; offset < bytes.size;) {
        const uint8_t *at = bytes.data + offset;
        if (*at < 0x80) {
            offset++;
            continue;
        }
        size_t size = size_from_lead(*at);
        rt_require(size > 1 && *at <= 0xF4 && size <= bytes.size - offset);
        for (size_t i = 1; i < size; i++)
            rt_require(is_continuation(at[i]));
        Char c = rt_decode_char(at);
        rt_require((size_t)rt_char_size(c) == size && c <= 0x10FFFF && (c < 0xD800 || c > 0xDFFF));
        offset += size;
        bytes.length -= (uint32_t)size - 1;
    }
    return bytes;
}

uint32_t rt_count_chars(const uint8_t *data, size_t size) {
    uint32_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += !is_continuation(data[i]);
    return count;
}

size_t rt_find_offset(Str text, int64_t index) {
    if (index == 0 || index == text.length)
        return index ? text.size : 0;
    int64_t at = 0;
    size_t offset = 0;
    if (rt.seen_text == text.data && rt.seen_offset <= text.size && rt.seen_index / 2 < index) {
        at = rt.seen_index;
        offset = rt.seen_offset;
    }
    if (text.length - index < index - at) {
        at = text.length;
        offset = text.size;
    }
    for (; at < index; at++)
        offset += size_from_lead(text.data[offset]);
    for (; at > index; at -= !is_continuation(text.data[offset]))
        offset--;
    rt.seen_text = text.data;
    rt.seen_index = (uint32_t)index;
    rt.seen_offset = (uint32_t)offset;
    return offset;
}

/* A sum sets a byte's top bit where it has reached a bound. */
static ALWAYS_INLINE void swap_eight(uint8_t *out, const uint8_t *in, uint64_t first_letter) {
    uint64_t word = load_unsigned(in, 8), low = word & EACH_BYTE(0x7F);
    uint64_t is_from_first = low + EACH_BYTE(0x80 - first_letter);
    uint64_t is_past_last = low + EACH_BYTE(0x80 - first_letter - 26);
    word ^= (is_from_first & ~is_past_last & ~word & EACH_BYTE(0x80)) >> 2;
    memcpy(out, &word, 8);
}

Str rt_swap_case(Str text, int classes) {
    uint8_t *out = rt_reserve(text.size + 1);
    rt.top += text.size;
    if (text.size >= 8) {
        uint64_t first_letter = classes == UPPER ? 'A' : 'a';
        for (size_t i = 0; i + 8 < text.size; i += 8)
            swap_eight(out + i, text.data + i, first_letter);
        swap_eight(out + text.size - 8, text.data + text.size - 8, first_letter);
    }
    for (size_t i = 0; text.size < 8 && i < text.size; i++)
        out[i] = text.data[i] ^ (rt_ascii_classes[text.data[i]] & classes ? CASE_BIT : 0);
    return (Str){out, text.size, text.length};
}

bool rt_all_in_classes(Str text, int classes) {
    for (size_t i = 0; i < text.size; i++)
        if (!(rt_ascii_classes[text.data[i]] & classes))
            return false;
    return text.size > 0;
}

bool rt_any_in_classes(Str text, int classes) {
    for (size_t i = 0; i < text.size; i++)
        if (rt_ascii_classes[text.data[i]] & classes)
            return true;
    return false;
}
