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

Char rt_decode_char(const uint8_t *at) {
    size_t size = rt_size_from_lead(*at);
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

static ALWAYS_INLINE const uint8_t *skip_ascii(const uint8_t *at, const uint8_t *end) {
    while (end - at >= 16 && !((load_unsigned(at, 8) | load_unsigned(at + 8, 8)) & EACH_BYTE(0x80)))
        at += 16;
    for (uint64_t high; end - at >= 8; at += 8)
        if ((high = load_unsigned(at, 8) & EACH_BYTE(0x80)))
            return at + __builtin_ctzll(high) / 8;
    while (at < end && *at < 0x80)
        at++;
    return at;
}

/* -1 unless it is UTF-8. The second byte shows a form that is too long, a surrogate, and a code
 * point past Unicode. */
static int64_t checked_length(Str bytes) {
    int64_t length = bytes.size;
    for (const uint8_t *at = bytes.data, *end = at + bytes.size; at < end;) {
        uint8_t lead = *at;
        if (lead < 0x80) {
            at = skip_ascii(at, end);
        } else if (lead < 0xE0) {
            bool is_valid = lead >= 0xC2 && end - at >= 2 && rt_is_continuation(at[1]);
            if (!is_valid)
                return -1;
            at += 2;
            length -= 1;
        } else if (lead < 0xF0) {
            bool is_valid = end - at >= 3 && rt_is_continuation(at[1]) &&
                            rt_is_continuation(at[2]) && lead != (at[1] < 0xA0 ? 0xE0 : 0xED);
            if (!is_valid)
                return -1;
            at += 3;
            length -= 2;
        } else {
            bool is_valid = lead <= 0xF4 && end - at >= 4 && rt_is_continuation(at[1]) &&
                            rt_is_continuation(at[2]) && rt_is_continuation(at[3]) &&
                            lead != (at[1] < 0x90 ? 0xF0 : 0xF4);
            if (!is_valid)
                return -1;
            at += 4;
            length -= 3;
        }
    }
    return length;
}

bool rt_is_utf8(Str bytes) { return checked_length(bytes) >= 0; }

Str rt_decode_beyond_ascii(Str bytes) {
    int64_t length = checked_length(bytes);
    rt_require(length >= 0);
    bytes.length = (uint32_t)length;
    return bytes;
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
