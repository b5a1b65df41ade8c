#include "chudf/kernel/lists.h"

#include "chudf/base/slice.h"

static uint8_t *item_at(const List *list, int64_t index, size_t width) {
    return (uint8_t *)list->items + (size_t)index * width;
}

static void copy_items(uint8_t *to, const uint8_t *from, int64_t count, size_t width) {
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

List *rt_list_slice(const List *list, int64_t start, int64_t stop, int64_t step, size_t width) {
    start = step > 0 ? rt_clamp(start, list->size) : rt_clamp_backwards(start, list->size);
    stop = step > 0 ? rt_clamp(stop, list->size) : rt_clamp_backwards(stop, list->size);
    int64_t size = rt_range_size(start, stop, step);
    List *result = rt_list_new(size, width);
    result->size = (int32_t)size;
    if (step == 1)
        copy_items(result->items, item_at(list, start, width), size, width);
    else
        for (int64_t i = 0; i < size; i++)
            copy_items(item_at(result, i, width), item_at(list, start + i * step, width), 1, width);
    return result;
}

void rt_list_reverse(List *list, size_t width) {
    uint8_t *spare = rt_reserve(width);
    for (int64_t low = 0, high = list->size - 1; low < high; low++, high--) {
        copy_items(spare, item_at(list, low, width), 1, width);
        copy_items(item_at(list, low, width), item_at(list, high, width), 1, width);
        copy_items(item_at(list, high, width), spare, 1, width);
    }
}

void rt_list_splice(List *list, int64_t start, int64_t stop, const List *with, size_t width) {
    start = rt_clamp(start, list->size);
    stop = rt_clamp(stop, list->size);
    stop = stop < start ? start : stop;
    if (!with && start == 0) {
        /* A list that serves as a queue loses its first items without any copying. */
        *list = (List){item_at(list, stop, width), list->size - (int32_t)stop,
                       list->capacity - (int32_t)stop};
        return;
    }
    if (with == list)
        with = rt_list_copy(list, width);
    int64_t added = with ? with->size : 0;
    int64_t size = list->size + added - (stop - start);
    rt_list_reserve(list, size, width);
    memmove(item_at(list, start + added, width), item_at(list, stop, width),
            (size_t)(list->size - stop) * width);
    if (with)
        copy_items(item_at(list, start, width), with->items, added, width);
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
