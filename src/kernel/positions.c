/* From a character's index to its offset in UTF-8, in constant time over a row's accesses. */
#include "chudf/kernel/notes.h"
#include "chudf/kernel/text.h"

enum { NEAR = 16, CHARS_PER_MARK = 8 };

/* Of every text that starts at one address. It reaches only as far as it was needed. */
typedef struct Index {
    List *marks;    /* The offset of every eighth character. */
    int64_t walked; /* The characters that were passed from a text's end, in place of marking. */
} Index;

static ALWAYS_INLINE size_t forwards(const uint8_t *data, size_t offset, int64_t count) {
    for (; count > 0; count--)
        offset += rt_size_from_lead(data[offset]);
    return offset;
}

static ALWAYS_INLINE size_t backwards(const uint8_t *data, size_t offset, int64_t count) {
    for (; count > 0; count -= !rt_is_continuation(data[offset]))
        offset--;
    return offset;
}

static Index *index_of(Str text) {
    Note *note = note_of(NOTE_INDEX, text.data, 0);
    if (!note->pointer) {
        Index *index = note->pointer = rt_allocate(sizeof(Index));
        *index = (Index){rt_list_new(1, sizeof(uint32_t)), 0};
        ITEM(uint32_t, index->marks, index->marks->size++) = 0;
    }
    return note->pointer;
}

size_t rt_find_offset(Str text, int64_t position) {
    int64_t from_end = text.length - position;
    if (position <= NEAR && position < from_end)
        return forwards(text.data, 0, position);
    if (from_end <= NEAR)
        return backwards(text.data, text.size, from_end);
    Index *index = index_of(text);
    List *marks = index->marks;
    int64_t mark = position / CHARS_PER_MARK;
    if (UNLIKELY(mark >= marks->size)) {
        /* Marking the whole text must not cost more than the walks that it has replaced. */
        index->walked += from_end;
        if (index->walked < (mark - marks->size) * CHARS_PER_MARK)
            return backwards(text.data, text.size, from_end);
        rt_list_reserve(marks, mark + 1, sizeof(uint32_t));
        for (uint32_t *offsets = marks->items; marks->size <= mark; marks->size++)
            offsets[marks->size] =
                (uint32_t)forwards(text.data, offsets[marks->size - 1], CHARS_PER_MARK);
    }
    return forwards(text.data, ITEM(uint32_t, marks, mark), position % CHARS_PER_MARK);
}

uint32_t rt_count_chars(const uint8_t *data, size_t size) {
    size_t count = size, i = 0;
    for (; i + 8 <= size; i += 8) {
        uint64_t word = load_unsigned(data + i, 8);
        count -= (word >> 7 & ~word >> 6 & EACH_BYTE(1)) * EACH_BYTE(1) >> 56;
    }
    for (; i < size; i++)
        count -= rt_is_continuation(data[i]);
    return (uint32_t)count;
}

uint32_t rt_count_between(Str text, size_t from, size_t to) {
    if (to - from <= text.size / 2)
        return rt_count_chars(text.data + from, to - from);
    return text.length - rt_count_chars(text.data, from) -
           rt_count_chars(text.data + to, text.size - to);
}

/* `length` characters of text that is not ASCII, from `start` on and `step` apart. */
static Str stride_chars(Str text, int64_t start, int64_t length, int64_t step) {
    if (step > NEAR || step < -NEAR) {
        List *chars = rt_list_new(length, sizeof(Char));
        for (; chars->size < length; chars->size++)
            ITEM(Char, chars, chars->size) = rt_char_at(text, start + chars->size * step);
        return rt_join_chars(rt_bytes(text.data, 0), chars);
    }
    size_t offset = length ? rt_find_offset(text, start) : 0, most = (size_t)length * sizeof(Char);
    uint8_t *first = rt_reserve((most < text.size ? most : text.size) + 1), *out = first;
    for (int64_t left = length; left > 0;) {
        size_t next = offset;
        do
            *out++ = text.data[next++];
        while (next < text.size && rt_is_continuation(text.data[next]));
        if (--left > 0)
            offset = step > 0 ? forwards(text.data, next, step - 1)
                              : backwards(text.data, offset, -step);
    }
    rt.top = out;
    return (Str){first, (uint32_t)(out - first), (uint32_t)length};
}

Str rt_stride_any(Str text, int64_t start, int64_t stop, int64_t step) {
    if (step == 1)
        return rt_str_slice(text, start, stop);
    start = step > 0 ? rt_clamp(start, text.length) : rt_clamp_backwards(start, text.length);
    stop = step > 0 ? rt_clamp(stop, text.length) : rt_clamp_backwards(stop, text.length);
    int64_t length = rt_range_size(start, stop, step);
    if (UNLIKELY(!rt_is_ascii(text)))
        return stride_chars(text, start, length, step);
    uint8_t *out = rt_reserve((size_t)length + 1);
    for (int64_t i = 0; i < length; i++)
        out[i] = text.data[start + i * step];
    rt.top = out + length;
    return rt_bytes(out, (size_t)length);
}
