/* Builds strings. */
#include "chudf/kernel/text.h"

#include "chudf/kernel/notes.h"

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
    int order = a.data == b.data ? 0 : memcmp(a.data, b.data, a.size < b.size ? a.size : b.size);
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static size_t size_of_all(const Str *parts, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += parts[i].size;
    return size;
}

static ALWAYS_INLINE void put_all(Str *text, const Str *parts, size_t count) {
    for (size_t i = 0; i < count; i++)
        put(text, parts[i]);
}

/* Claims `size` bytes of the room beside an edge of a text; before it, if `size` is negative. */
static bool claim_room(NoteKind side, const uint8_t *edge, ptrdiff_t size) {
    uint8_t *limit = size ? note_take(side, edge) : NULL;
    if (!limit || (size > 0 ? limit - edge < size : limit - edge > size))
        return size == 0;
    note_of(side, edge + size, 0)->pointer = limit;
    return true;
}

/* The long part stays where it is if there is room around it. Otherwise the copy gets room in
 * proportion to its size, so that a loop that adds to either end of a text is linear. */
static Str surround(const Str *parts, size_t count, size_t longest) {
    enum { AMPLE = 1 << 20 };
    Str core = parts[longest];
    size_t size = size_of_all(parts, count), before = size_of_all(parts, longest);
    Str result = rt_bytes(NULL, 0);
    if (claim_room(NOTE_ROOM_AFTER, core.data + core.size,
                   (ptrdiff_t)(size - before - core.size)) &&
        claim_room(NOTE_ROOM_BEFORE, core.data, -(ptrdiff_t)before)) {
        result.data = core.data - before;
        put_all(&result, parts, longest);
        result.size += core.size;
        result.length += core.length;
        put_all(&result, parts + longest + 1, count - longest - 1);
        return result;
    }
    size_t room = size < AMPLE ? size / 2 : AMPLE / 2 + size / 8;
    uint8_t *start = rt_allocate(room + size + room);
    result.data = start + room;
    put_all(&result, parts, count);
    note_of(NOTE_ROOM_BEFORE, result.data, 0)->pointer = start;
    note_of(NOTE_ROOM_AFTER, result.data + size, 0)->pointer = start + room + size + room;
    return result;
}

Str rt_str_concatenate(Str a, Str b) {
    if (b.size == 0)
        return a;
    if (a.data + a.size != rt.top || b.size > (size_t)(rt.end - rt.top) ||
        UNLIKELY(b.size >= LONG_TEXT && b.size > a.size)) {
        if (UNLIKELY((a.size | b.size) >= LONG_TEXT))
            return surround((Str[]){a, b}, 2, b.size > a.size);
        Str copy = begin((size_t)a.size + b.size);
        put(&copy, a);
        a = copy;
    }
    put(&a, b);
    return finish(a);
}

Str rt_str_concatenate_all(size_t count, const Str *parts) {
    size_t size = size_of_all(parts, count);
    for (size_t i = 0; UNLIKELY(size >= LONG_TEXT) && i < count; i++)
        if (parts[i].size >= LONG_TEXT && parts[i].size > size / 2)
            return surround(parts, count, i);
    Str result = begin(size);
    put_all(&result, parts, count);
    return finish(result);
}

/* Each copy doubles what is there. */
static void put_repeated(Str *text, Str part, int64_t times) {
    if (times <= 0 || part.size == 0)
        return;
    const uint8_t *first = text->data + text->size;
    put(text, part);
    for (uint32_t done = 1, more; done < times; done += more) {
        more = done < times - done ? done : (uint32_t)times - done;
        put(text, (Str){first, more * part.size, more * part.length});
    }
}

Str rt_str_repeat(Str text, int64_t times) {
    if (times == 1)
        return text;
    rt_require(times <= MOST_ITEMS);
    Str result = begin(times > 0 ? (size_t)times * text.size : 0);
    put_repeated(&result, text, times);
    return finish(result);
}

Str rt_str_join(Str separator, const List *parts) {
    if (parts->size == 1)
        return ITEM(Str, parts, 0);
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
        if (i > 0 && separator.size) {
            put(&result, separator);
            finish(result);
        }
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

Str rt_bytes_from_list(const List *bytes) {
    Str copy = begin((size_t)bytes->size);
    put(&copy, rt_bytes(bytes->items, (size_t)bytes->size));
    return finish(copy);
}

void rt_list_add_bytes(List *bytes, Str more) {
    rt_list_extend(bytes, &(List){(void *)more.data, (int32_t)more.size, 0}, 1);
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
