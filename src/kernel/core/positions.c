/* From a character's index to its offset in UTF-8, in constant time over a row's accesses. */
#include "chudf/kernel/notes.h"
#include "chudf/kernel/text.h"

enum { NEAR = 16, FEW_CHARS = 64 };

/* Of every text that starts at one address. It reaches only as far as it was needed. */
typedef struct Index {
    List *offsets;
    int64_t walked; /* The characters that were passed from a text's end, to spare indexing it. */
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

/* Fills `offsets` from `known`, which is there, to `last`. No branch depends on the text. */
static void find_offsets(Str text, uint32_t *offsets, int64_t known, int64_t last) {
    uint32_t offset = offsets[known];
    while (known < last && ++offset < text.size) {
        offsets[known + 1] = offset;
        known += !rt_is_continuation(text.data[offset]);
    }
    if (known < last)
        offsets[last] = text.size;
}

static Index *index_of(Str text) {
    Note *note = note_of(NOTE_INDEX, text.data, 0);
    if (!note->pointer) {
        Index *index = note->pointer = rt_allocate(sizeof(Index));
        *index = (Index){rt_list_new(1, sizeof(uint32_t)), 0};
        ITEM(uint32_t, index->offsets, index->offsets->size++) = 0;
    }
    return note->pointer;
}

static const uint32_t *offsets_up_to(List *offsets, Str text, int64_t last) {
    if (last >= offsets->size) {
        rt_list_reserve(offsets, last + 1, sizeof(uint32_t));
        find_offsets(text, offsets->items, offsets->size - 1, last);
        offsets->size = (int32_t)last + 1;
    }
    return offsets->items;
}

/* Most text that is not ASCII still has long runs of it. */
static ALWAYS_INLINE bool is_run_of_ascii(Str text, size_t start) {
    return text.size >= NEAR && rt_are_ascii(rt_bytes(text.data + start, NEAR));
}

size_t rt_find_offset(Str text, int64_t position) {
    int64_t from_end = text.length - position;
    if (position <= NEAR && position < from_end)
        return is_run_of_ascii(text, 0) ? (size_t)position : forwards(text.data, 0, position);
    if (from_end <= NEAR && is_run_of_ascii(text, text.size - NEAR))
        return text.size - (size_t)from_end;
    if (from_end <= NEAR)
        return backwards(text.data, text.size, from_end);
    Index *index = index_of(text);
    if (LIKELY(position < index->offsets->size))
        return ITEM(uint32_t, index->offsets, position);
    /* Indexing the whole text must not cost more than the walks that it replaces. */
    index->walked += from_end;
    if (index->walked < position - index->offsets->size)
        return backwards(text.data, text.size, from_end);
    int64_t ahead = from_end < FEW_CHARS ? from_end : FEW_CHARS;
    return offsets_up_to(index->offsets, text, position + ahead)[position];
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
    if (length == 0)
        return rt_bytes(text.data, 0);
    int64_t last = (step > 0 ? start + (length - 1) * step : start) + 1;
    uint32_t few[FEW_CHARS + 1];
    const uint32_t *offsets = few;
    few[0] = 0;
    if (last <= FEW_CHARS)
        find_offsets(text, few, 0, last);
    else
        offsets = offsets_up_to(index_of(text)->offsets, text, last);
    size_t most = (size_t)length * sizeof(Char);
    uint8_t *first = rt_reserve((most < text.size ? most : text.size) + sizeof(Char)), *out = first;
    for (int64_t i = 0; i < length; i++) {
        const uint32_t *edges = offsets + start + i * step;
        size_t from = edges[0], size = edges[1] - from;
        if (LIKELY(from + sizeof(Char) <= text.size))
            memcpy(out, text.data + from, sizeof(Char));
        else
            memcpy(out, text.data + from, size);
        out += size;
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
