/* Builds strings. */
#include "chudf/kernel/text.h"

/* Empty text, with room for `size` bytes. The spare byte keeps its address from being NULL. */
static Str begin(size_t size) { return rt_bytes(rt_reserve(size + 1), 0); }

static ALWAYS_INLINE void put(Str *text, Str part) {
    slice_copy_to((uint8_t *)text->data + text->size, (Slice){part.data, part.size});
    text->size += part.size;
    text->length += part.length;
}

static Str finish(Str text) {
    rt.top = (uint8_t *)text.data + text.size;
    return text;
}

int rt_str_compare(Str a, Str b) {
    int order = memcmp(a.data, b.data, a.size < b.size ? a.size : b.size);
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

Str rt_str_concatenate(Str a, Str b) {
    if (b.size == 0)
        return a;
    if (a.data + a.size != rt.top || b.size > (size_t)(rt.end - rt.top)) {
        Str copy = begin((size_t)a.size + b.size);
        put(&copy, a);
        a = copy;
    }
    put(&a, b);
    return finish(a);
}

Str rt_str_concatenate_all(size_t count, const Str *parts) {
    return rt_str_join(rt_bytes(rt_every_byte, 0), &(List){(Str *)parts, (int32_t)count, 0});
}

static void put_repeated(Str *text, Str part, int64_t times) {
    for (int64_t i = 0; part.size && i < times; i++)
        put(text, part);
}

Str rt_str_repeat(Str text, int64_t times) {
    rt_require(times <= MOST_ITEMS);
    Str result = begin(times > 0 ? (size_t)times * text.size : 0);
    put_repeated(&result, text, times);
    return finish(result);
}

Str rt_stride_any(Str text, int64_t start, int64_t stop, int64_t step) {
    start = step > 0 ? rt_clamp(start, text.length) : rt_clamp_backwards(start, text.length);
    stop = step > 0 ? rt_clamp(stop, text.length) : rt_clamp_backwards(stop, text.length);
    int64_t length = rt_range_size(start, stop, step);
    Str result = begin(text.size);
    if (LIKELY(rt_is_ascii(text))) {
        for (int64_t i = 0; i < length; i++)
            ((uint8_t *)result.data)[i] = text.data[start + i * step];
        return finish(rt_bytes(result.data, (size_t)length));
    }
    for (int64_t i = 0; i < length; i++)
        put(&result, rt_str_slice(text, start + i * step, start + i * step + 1));
    return finish(result);
}

Str rt_str_join(Str separator, const List *parts) {
    size_t size = (size_t)parts->size * separator.size;
    for (int32_t i = 0; i < parts->size; i++)
        size += ITEM(Str, parts, i).size;
    Str result = begin(size);
    for (int32_t i = 0; i < parts->size; i++) {
        if (i > 0)
            put(&result, separator);
        put(&result, ITEM(Str, parts, i));
    }
    return finish(result);
}

Str rt_join_chars(Str separator, const List *chars) {
    Str result = begin((size_t)chars->size * (separator.size + sizeof(Char)));
    for (int32_t i = 0; i < chars->size; i++) {
        if (i > 0 && separator.size)
            result = rt_str_concatenate(result, separator);
        Char c = ITEM(Char, chars, i);
        /* Beyond ASCII, a character is encoded at the top of the arena, where the text ends. */
        Str encoded = LIKELY(c < 0x80) ? rt_bytes(NULL, 1) : rt_encode_char(c);
        if (LIKELY(c < 0x80))
            *rt.top++ = (uint8_t)c;
        result.size += encoded.size;
        result.length++;
    }
    return result;
}

Str rt_bytes_from_list(const List *numbers) {
    uint8_t *bytes = rt_allocate((size_t)numbers->size);
    for (int32_t i = 0; i < numbers->size; i++) {
        rt_require((uint64_t)ITEM(LooseInteger, numbers, i) <= UINT8_MAX);
        bytes[i] = (uint8_t)ITEM(LooseInteger, numbers, i);
    }
    return rt_bytes(bytes, (size_t)numbers->size);
}

Str rt_str_pad(Str text, int64_t width, Str fill, int sides) {
    rt_require(fill.length == 1 && width <= MOST_ITEMS);
    if (width <= text.length)
        return text;
    int64_t missing = width - text.length;
    /* str.center gives an odd one to the left when the width is odd too. */
    int64_t before = sides == BOTH_SIDES ? missing / 2 + (missing & width & 1)
                     : sides == LEFT     ? missing
                                         : 0;
    Str result = begin(text.size + (size_t)missing * fill.size);
    put_repeated(&result, fill, before);
    put(&result, text);
    put_repeated(&result, fill, missing - before);
    return finish(result);
}

Str rt_str_zfill(Str text, int64_t width) {
    Str result = rt_str_pad(text, width, rt_char_to_str('0'), LEFT);
    if (result.size > text.size && text.size && (*text.data == '-' || *text.data == '+')) {
        uint8_t *bytes = (uint8_t *)result.data;
        bytes[result.size - text.size] = '0';
        bytes[0] = *text.data;
    }
    return result;
}
