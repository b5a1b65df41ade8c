/* Finds, splits and strips. In UTF-8 a match of bytes is always a match of characters. */
#include "chudf/kernel/objects.h"

enum { ABSENT = -1, SOME_PARTS = 16 };

/* The offset of the first match from `from` on. `part` is not empty. */
static ALWAYS_INLINE int64_t search(Str text, size_t from, Str part) {
    enum { SHORT_TEXT = 256 };
    const uint8_t *at = text.data + from;
    const uint8_t *end = text.data + text.size;
    /* memmem prepares a table first, which pays only on long text, where it also bounds the time.
     */
    if (part.size > 1 && end - at > SHORT_TEXT) {
        at = memmem(at, (size_t)(end - at), part.data, part.size);
        return at ? at - text.data : ABSENT;
    }
    for (; (size_t)(end - at) >= part.size; at++) {
        at = memchr(at, *part.data, (size_t)(end - at) - part.size + 1);
        if (!at)
            break;
        if (part.size == 1 || memcmp(at, part.data, part.size) == 0)
            return at - text.data;
    }
    return ABSENT;
}

/* The top bit of each byte of the word that equals `byte`. */
static ALWAYS_INLINE uint64_t matches_in(uint64_t word, uint8_t byte) {
    word ^= EACH_BYTE(byte);
    return ~(((word & EACH_BYTE(0x7F)) + EACH_BYTE(0x7F)) | word) & EACH_BYTE(0x80);
}

/* The offset of the last match that ends by `to`. */
static int64_t search_backwards(Str text, size_t to, Str part) {
    if (part.size == 1) {
        const uint8_t *at = memrchr(text.data, *part.data, to);
        return at ? at - text.data : ABSENT;
    }
    size_t last = part.size - 1, room = to < part.size ? 0 : to - last;
    for (; room >= 8; room -= 8) {
        const uint8_t *at = text.data + room - 8;
        uint64_t found = matches_in(load_unsigned(at, 8), *part.data) &
                         matches_in(load_unsigned(at + last, 8), part.data[last]);
        for (int bit; found; found ^= UINT64_C(1) << bit) {
            bit = 63 - __builtin_clzll(found);
            if (memcmp(at + bit / 8, part.data, part.size) == 0)
                return at + bit / 8 - text.data;
        }
    }
    while (room-- > 0)
        if (text.data[room] == *part.data && memcmp(text.data + room, part.data, part.size) == 0)
            return (int64_t)room;
    return ABSENT;
}

static ALWAYS_INLINE int64_t find(Str text, Str part, int64_t start, int64_t stop, bool is_last) {
    if (start > text.length)
        return ABSENT;
    start = rt_clamp(start, text.length);
    stop = rt_clamp(stop, text.length);
    if (stop - start < part.length)
        return ABSENT;
    if (part.size == 0)
        return is_last ? stop : start;
    Str window = rt_str_slice(text, start, stop);
    int64_t offset =
        is_last ? search_backwards(window, window.size, part) : search(window, 0, part);
    return offset == ABSENT ? ABSENT : start + rt_str_part(window, 0, (size_t)offset).length;
}

int64_t rt_find_text(Str text, Str part, int64_t start, int64_t stop) {
    return find(text, part, start, stop, false);
}

int64_t rt_str_rfind(Str text, Str part, int64_t start, int64_t stop) {
    return find(text, part, start, stop, true);
}

bool rt_str_contains(Str text, Str part) { return !part.size || search(text, 0, part) != ABSENT; }

int64_t rt_str_count(Str text, Str part) {
    if (part.size == 0)
        return (int64_t)text.length + 1;
    int64_t count = 0;
    if (part.size == 1) {
        size_t i = 0;
        for (; i + 8 <= text.size; i += 8)
            count += (int64_t)((matches_in(load_unsigned(text.data + i, 8), *part.data) >> 7) *
                                   EACH_BYTE(1) >>
                               56);
        for (; i < text.size; i++)
            count += text.data[i] == *part.data;
        return count;
    }
    for (int64_t at = 0; (at = search(text, (size_t)at, part)) != ABSENT; at += part.size)
        count++;
    return count;
}

static ALWAYS_INLINE void add_part(List *parts, Str text, size_t from, size_t to) {
    int32_t index = rt_list_push(parts, sizeof(Str));
    ITEM(Str, parts, index) = rt_str_part(text, from, to);
}

/* Parts are mostly too short to repay a call of memchr. The text has at least eight bytes. */
static ALWAYS_INLINE size_t add_parts_before(List *parts, Str text, uint8_t byte, int64_t most) {
    size_t from = 0;
    for (size_t i = 0; i < text.size; i += 8) {
        size_t start = i + 8 <= text.size ? i : text.size - 8;
        uint64_t found = matches_in(load_unsigned(text.data + start, 8), byte) >> 8 * (i - start);
        for (; found; found &= found - 1) {
            size_t at = i + (size_t)__builtin_ctzll(found) / 8;
            add_part(parts, text, from, at);
            from = at + 1;
            if (parts->size == most)
                return from;
        }
    }
    return from;
}

List *rt_str_split(Str text, Str separator, int64_t most) {
    List *parts = rt_list_new(SOME_PARTS, sizeof(Str));
    if (separator.size == 1 && text.size >= 8 && most != 0) {
        add_part(parts, text, add_parts_before(parts, text, *separator.data, most), text.size);
        return parts;
    }
    size_t from = 0;
    for (int64_t at; parts->size != most && (at = search(text, from, separator)) != ABSENT;) {
        add_part(parts, text, from, (size_t)at);
        from = (size_t)at + separator.size;
    }
    add_part(parts, text, from, text.size);
    return parts;
}

List *rt_str_rsplit(Str text, Str separator, int64_t most) {
    List *parts = rt_list_new(SOME_PARTS, sizeof(Str));
    size_t to = text.size;
    for (int64_t at;
         parts->size != most && (at = search_backwards(text, to, separator)) != ABSENT;) {
        add_part(parts, text, (size_t)at + separator.size, to);
        to = (size_t)at;
    }
    add_part(parts, text, 0, to);
    rt_list_reverse(parts, sizeof(Str));
    return parts;
}

/* Eight bytes at a time, so that the number of matches makes no difference. */
static Str replace_byte(Str text, uint8_t old, uint8_t with) {
    uint8_t *out = rt_reserve(text.size);
    rt.top += text.size;
    size_t i = 0;
    for (; i + 8 <= text.size; i += 8) {
        uint64_t word = load_unsigned(text.data + i, 8);
        word ^= (matches_in(word, old) >> 7) * (old ^ with);
        memcpy(out + i, &word, 8);
    }
    for (; i < text.size; i++)
        out[i] = text.data[i] == old ? with : text.data[i];
    return (Str){out, text.size, text.length};
}

Str rt_replace_any(Str text, Str old, Str with, int64_t most) {
    rt_require(old.size > 0);
    int64_t at = most ? search(text, 0, old) : ABSENT;
    if (at == ABSENT)
        return text;
    if (old.size == 1 && with.size == 1 && most < 0)
        return replace_byte(text, *old.data, *with.data);
    size_t growth = 0;
    if (with.size > old.size)
        growth =
            (size_t)(most > 0 && most < SOME_PARTS ? most : rt_str_count(text, old)) * with.size;
    uint8_t *start = rt_reserve(text.size + growth);
    uint8_t *out = start;
    size_t from = 0;
    for (int64_t done = 1; at != ABSENT; at = done++ != most ? search(text, from, old) : ABSENT) {
        slice_copy_to(out, (Slice){text.data + from, (size_t)at - from});
        out += (size_t)at - from;
        slice_copy_to(out, (Slice){with.data, with.size});
        out += with.size;
        from = (size_t)at + old.size;
        text.length += with.length - old.length;
    }
    slice_copy_to(out, (Slice){text.data + from, text.size - from});
    rt.top = out + text.size - from;
    return (Str){start, (uint32_t)(rt.top - start), text.length};
}

/* The character at `offset`, or nothing if that is the middle of one. */
static Str char_starting(Str text, size_t offset) {
    const uint8_t *at = text.data + offset;
    if (rt_is_ascii(text) || *at < 0x80)
        return rt_bytes(at, 1);
    return *at < 0xC0 ? rt_bytes(at, 0) : (Str){at, (uint32_t)rt_char_size(rt_decode_char(at)), 1};
}

/* The size of the space at `offset`, or 0. */
static ALWAYS_INLINE size_t space_at(Str text, size_t offset, int spaces) {
    uint8_t byte = text.data[offset];
    if (LIKELY(byte < 0xC0) || spaces == BYTES_SPACE)
        return (rt_ascii_classes[byte] & spaces) != 0;
    Str c = char_starting(text, offset);
    return rt_all_chars_are(c, IS_SPACE) ? c.size : 0;
}

static ALWAYS_INLINE size_t skip_spaces(Str text, size_t offset, int spaces) {
    for (size_t size; offset < text.size && (size = space_at(text, offset, spaces));)
        offset += size;
    return offset;
}

List *rt_split_words(Str text, int64_t most, int spaces) {
    List *parts = rt_list_new(SOME_PARTS, sizeof(Str));
    for (size_t from = skip_spaces(text, 0, spaces); from < text.size;) {
        size_t to = parts->size == most ? text.size : from + 1;
        while (to < text.size && !space_at(text, to, spaces))
            to++;
        add_part(parts, text, from, to);
        from = skip_spaces(text, to, spaces);
    }
    return parts;
}

static size_t previous_start(Str text, size_t offset) {
    do
        offset--;
    while (!rt_is_ascii(text) && rt_is_continuation(text.data[offset]));
    return offset;
}

Str rt_strip_spaces(Str text, int sides, int spaces) {
    size_t from = sides & LEFT ? skip_spaces(text, 0, spaces) : 0;
    size_t to = text.size;
    while (sides & RIGHT && to > from && space_at(text, previous_start(text, to), spaces))
        to = previous_start(text, to);
    return rt_str_part(text, from, to);
}

static bool is_among(Str c, Str chars) {
    if (c.size > 1 || chars.size > 8)
        return rt_str_contains(chars, c);
    for (size_t i = 0; i < chars.size; i++)
        if (chars.data[i] == *c.data)
            return true;
    return false;
}

Str rt_strip_chars(Str text, Str chars, int sides) {
    size_t from = 0;
    size_t to = text.size;
    while (sides & LEFT && from < to && is_among(char_starting(text, from), chars))
        from += char_starting(text, from).size;
    while (sides & RIGHT && to > from &&
           is_among(char_starting(text, previous_start(text, to)), chars))
        to = previous_start(text, to);
    return rt_str_part(text, from, to);
}
