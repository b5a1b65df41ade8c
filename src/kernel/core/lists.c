#include "chudf/kernel/lists.h"

#include "chudf/base/slice.h"
#include "chudf/kernel/notes.h"

static uint8_t *item_at(const List *list, int64_t index, size_t width) {
    return (uint8_t *)list->items + (size_t)index * width;
}

static ALWAYS_INLINE void copy_items(uint8_t *to, const uint8_t *from, int64_t count,
                                     size_t width) {
    slice_copy_to(to, (Slice){from, (size_t)count * width});
}

void rt_list_reserve(List *list, int64_t size, size_t width) {
    enum { FEWEST = 16 };
    if (size <= list->capacity)
        return;
    rt_require(list->capacity != SHARED && size <= MOST_ITEMS / 2);
    int64_t capacity = size < FEWEST ? FEWEST : 2 * size;
    size_t extra = (size_t)(capacity - list->capacity) * width;
    if (item_at(list, list->capacity, width) == rt.top && extra <= (size_t)(rt.end - rt.top)) {
        rt.top += extra;
    } else {
        uint8_t *items = rt_allocate((size_t)capacity * width);
        copy_items(items, list->items, list->size, width);
        list->items = items;
    }
    list->capacity = (int32_t)capacity;
}

void rt_list_extend(List *list, const List *more, size_t width) {
    rt_list_reserve(list, (int64_t)list->size + more->size, width);
    copy_items(item_at(list, list->size, width), more->items, more->size, width);
    list->size += more->size;
}

List *rt_list_concatenate(const List *a, const List *b, size_t width) {
    List *list = rt_list_new((int64_t)a->size + b->size, width);
    rt_list_extend(list, a, width);
    rt_list_extend(list, b, width);
    return list;
}

List *rt_list_repeat(const List *list, int64_t times, size_t width) {
    rt_require(times <= MOST_ITEMS);
    int64_t size = times > 0 ? times * list->size : 0;
    List *result = rt_list_new(size, width);
    result->size = (int32_t)size;
    if (list->size == 1 && width == sizeof(uint64_t)) {
        for (int64_t i = 0; i < size; i++)
            memcpy(item_at(result, i, sizeof(uint64_t)), list->items, sizeof(uint64_t));
        return result;
    }
    if (size > 0)
        copy_items(result->items, list->items, list->size, width);
    for (int64_t done = list->size; done < size; done *= 2)
        copy_items(item_at(result, done, width), result->items,
                   done < size - done ? done : size - done, width);
    return result;
}

static ALWAYS_INLINE void gather(List *result, const uint8_t *from, int64_t step, size_t width) {
    uint8_t *to = result->items;
    for (int64_t i = 0, size = result->size; i < size; i++)
        copy_items(to + (size_t)i * width, from + i * step * (int64_t)width, 1, width);
}

static void gather_bytes_backwards(List *result, const uint8_t *end) {
    uint8_t *to = result->items;
    size_t left = (size_t)result->size;
    for (uint64_t word; left >= sizeof word; left -= sizeof word, to += sizeof word) {
        end -= sizeof word;
        memcpy(&word, end, sizeof word);
        word = __builtin_bswap64(word);
        memcpy(to, &word, sizeof word);
    }
    while (left--)
        *to++ = *--end;
}

List *rt_list_slice(const List *list, int64_t start, int64_t stop, int64_t step, size_t width) {
    start = step > 0 ? rt_clamp(start, list->size) : rt_clamp_backwards(start, list->size);
    stop = step > 0 ? rt_clamp(stop, list->size) : rt_clamp_backwards(stop, list->size);
    int64_t size = rt_range_size(start, stop, step);
    List *result = rt_list_new(size, width);
    result->size = (int32_t)size;
    if (size == 0)
        return result;
    if (step == 1)
        copy_items(result->items, item_at(list, start, width), size, width);
    else if (width == 1 && step == -1)
        gather_bytes_backwards(result, item_at(list, start + 1, width));
    else if (width == 1)
        gather(result, item_at(list, start, width), step, 1);
    else if (width == sizeof(uint64_t))
        gather(result, item_at(list, start, width), step, sizeof(uint64_t));
    else
        gather(result, item_at(list, start, width), step, width);
    return result;
}

/* Swaps the items `unit` bytes at a time. */
static ALWAYS_INLINE void reverse(List *list, size_t width, size_t unit) {
    uint8_t *low = list->items, *high = item_at(list, list->size, width), spare[16];
    for (int32_t pairs = list->size / 2; pairs > 0; pairs--, low += width) {
        high -= width;
        for (size_t i = 0; i < width; i += unit) {
            memcpy(spare, low + i, unit);
            memcpy(low + i, high + i, unit);
            memcpy(high + i, spare, unit);
        }
    }
}

void rt_list_reverse(List *list, size_t width) {
    if (width == 1)
        reverse(list, 1, 1);
    else if (width == 8)
        reverse(list, 8, 8);
    else if (width == 16)
        reverse(list, 16, 16);
    else if (width % 8 == 0)
        reverse(list, width, 8);
    else if (width % 4 == 0)
        reverse(list, width, 4);
    else
        reverse(list, width, 1);
}

/* Where a list's items lay when it last got room before them. While its capacity ends at `end`,
 * they are still there. */
typedef struct Storage {
    uint8_t *start;
    uint8_t *end;
} Storage;

/* Makes the list start `count` items earlier, or later if that is negative. */
static void move_start(List *list, int64_t count, size_t width) {
    *list = (List){(uint8_t *)list->items - count * (int64_t)width, list->size + (int32_t)count,
                   list->capacity + (int32_t)count};
}

static void reserve_before(List *list, int64_t count, size_t width) {
    Note *note = note_of(NOTE_STORAGE, list, 0);
    Storage *storage = note->pointer;
    if (storage && storage->end == item_at(list, list->capacity, width) &&
        (size_t)((uint8_t *)list->items - storage->start) >= (size_t)count * width)
        return;
    int64_t room = count + list->size / 2, capacity = list->size + room;
    rt_require(room + capacity <= MOST_ITEMS);
    storage = note->pointer = rt_allocate(sizeof(Storage) + (size_t)(room + capacity) * width);
    storage->start = (uint8_t *)(storage + 1);
    copy_items(storage->start + (size_t)room * width, list->items, list->size, width);
    *list = (List){storage->start + (size_t)room * width, list->size, (int32_t)capacity};
    storage->end = item_at(list, capacity, width);
}

void rt_list_splice(List *list, int64_t start, int64_t stop, const List *with, size_t width) {
    enum { FEW = 32 };
    start = rt_clamp(start, list->size);
    stop = rt_clamp(stop, list->size);
    stop = stop < start ? start : stop;
    if (!with && start == 0) {
        move_start(list, -stop, width);
        return;
    }
    if (with == list)
        with = rt_list_copy(list, width);
    int64_t added = with ? with->size : 0, growth = added - (stop - start);
    int64_t after = list->size - stop;
    if (growth && start + FEW < after) {
        if (growth > 0)
            reserve_before(list, growth, width);
        const void *before = list->items;
        move_start(list, growth, width);
        memmove(list->items, before, (size_t)start * width);
    } else if (growth) {
        rt_list_reserve(list, list->size + growth, width);
        memmove(item_at(list, start + added, width), item_at(list, stop, width),
                (size_t)after * width);
        list->size += (int32_t)growth;
    }
    if (with)
        copy_items(item_at(list, start, width), with->items, added, width);
}

void rt_deque_rotate(List *list, int64_t steps, size_t width) {
    int64_t size = list->size, right = size ? rt_modulo(steps, size) : 0;
    if (right > size / 2) {
        rt_list_reserve(list, 2 * size - right, width);
        copy_items(item_at(list, size, width), list->items, size - right, width);
        move_start(list, right - size, width);
    } else if (right) {
        reserve_before(list, right, width);
        move_start(list, right, width);
        copy_items(list->items, item_at(list, size, width), right, width);
    }
    list->size = (int32_t)size;
}

List *rt_list_copy(const List *list, size_t width) {
    List *copy = rt_list_new(list->size, width);
    copy->size = list->size;
    copy_items(copy->items, list->items, list->size, width);
    return copy;
}

List *rt_list_take(List *list) {
    List *taken = rt_allocate(sizeof(List));
    *taken = *list;
    list->size = list->capacity = 0;
    return taken;
}

List *rt_deque_new(void) {
    Deque *deque = rt_allocate(sizeof(Deque));
    *deque = (Deque){.list.items = deque + 1, .most = INT64_MAX};
    return &deque->list;
}
