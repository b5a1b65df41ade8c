/* Lists, and all else that is a row of items of one C type. `width` is the size of an item. */
#pragma once

#include "chudf/kernel/integers.h"

#include <string.h>

/* The counts are 32 bits so that the C compiler knows that storing an item leaves them alone. */
typedef struct List {
    void *items;
    int32_t size;
    int32_t capacity; /* SHARED in a copy of a global, which no row may change. */
} List;

enum { SHARED = -1, MOST_ITEMS = 1 << 30 };

/* The items of a list that views the input have no alignment. */
typedef int64_t LooseInteger __attribute__((aligned(1)));
typedef double LooseFloat __attribute__((aligned(1)));

#define ITEM(Item, list, index) (((Item *)(list)->items)[index])

typedef struct Deque {
    List list;
    int64_t most;
    int64_t version; /* Counts the changes, so that an iterator notices. */
} Deque;

/* What a key begins with. Where two keys differ in that, it decides their order. */
typedef enum KeyStart { STARTS_OTHERWISE, STARTS_INTEGER, STARTS_FLOAT, STARTS_TEXT } KeyStart;

typedef bool (*Before)(const void *a, const void *b);

EXPORTED void rt_list_reserve(List *list, int64_t size, size_t width);
EXPORTED void rt_list_extend(List *list, const List *more, size_t width);
EXPORTED List *rt_list_concatenate(const List *a, const List *b, size_t width);
EXPORTED List *rt_list_repeat(const List *list, int64_t times, size_t width);
EXPORTED List *rt_list_slice(const List *list, int64_t start, int64_t stop, int64_t step,
                             size_t width);
EXPORTED List *rt_list_copy(const List *list, size_t width);
EXPORTED void rt_list_reverse(List *list, size_t width);

/* Moves the items to a new list, and leaves this one with no capacity. */
EXPORTED List *rt_list_take(List *list);

EXPORTED List *rt_deque_new(void);
EXPORTED void rt_deque_rotate(List *list, int64_t steps, size_t width);

/* Replaces the items from `start` to `stop` with those of `with`, which may be NULL. It moves the
 * items on the shorter side, so a change at either end takes constant time on average. */
EXPORTED void rt_list_splice(List *list, int64_t start, int64_t stop, const List *with,
                             size_t width);

/* A stable sort of `list` by `keys`, which may be the list itself. A key that is one number
 * needs no `before`. */
EXPORTED void rt_sort(List *list, size_t width, const List *keys, size_t key_width, KeyStart start,
                      Before before);

/* The same with exactly the comparisons that CPython makes, for an order that may not be total. */
EXPORTED void rt_sort_as_cpython(List *list, size_t width, const List *keys, size_t key_width,
                                 Before before);

/* For keys that begin with a Dynamic: what all of them hold there. */
EXPORTED KeyStart rt_common_start(const List *keys, size_t key_width);

/* An empty list with room for `capacity` items. */
static ALWAYS_INLINE List *rt_list_new(int64_t capacity, size_t width) {
    rt_require(capacity <= MOST_ITEMS);
    List *list = rt_allocate(sizeof(List) + (size_t)capacity * width);
    *list = (List){list + 1, 0, (int32_t)capacity};
    return list;
}

/* Adds an item for the caller to fill, and returns its index. */
static ALWAYS_INLINE int32_t rt_list_push(List *list, size_t width) {
    int32_t size = list->size;
    if (UNLIKELY(size >= list->capacity))
        rt_list_reserve(list, size + 1, width);
    list->size = size + 1;
    return size;
}

/* The same, in a loop that holds copies of the members, which this keeps up to date. */
static ALWAYS_INLINE int64_t rt_list_push_held(List *list, size_t width, int64_t *size,
                                               int64_t *capacity, void **items) {
    if (UNLIKELY(*size >= *capacity)) {
        rt_list_reserve(list, *size + 1, width);
        *capacity = list->capacity;
        *items = list->items;
    }
    list->size = (int32_t)(*size + 1);
    return (*size)++;
}

static ALWAYS_INLINE const List *rt_list_or_empty(const List *list) {
    static const List EMPTY;
    return list ? list : &EMPTY;
}

/* Copies the last item, if there is a list and it has one. */
static ALWAYS_INLINE void rt_list_last(const List *list, size_t width, void *item) {
    if (list && list->size)
        memcpy(item, (const uint8_t *)list->items + (size_t)(list->size - 1) * width, width);
}

/* Drops the item that makes a deque longer than its maxlen. */
static ALWAYS_INLINE void rt_deque_trim(List *list, bool drops_first, size_t width) {
    if (list->size <= ((Deque *)list)->most)
        return;
    list->size--;
    if (drops_first) {
        list->items = (uint8_t *)list->items + width;
        list->capacity--;
    }
}

static ALWAYS_INLINE void rt_list_drop_last(List *list) { list->size--; }

static ALWAYS_INLINE void rt_list_clear(List *list) { list->size = 0; }

/* Undoes rt_list_take. A list that was changed meanwhile hands back. */
static ALWAYS_INLINE void rt_list_put_back(List *list, const List *taken) {
    rt_require(list->capacity == 0);
    *list = *taken;
}

static ALWAYS_INLINE int64_t rt_deque_version(const List *list) {
    return ((const Deque *)list)->version;
}

static ALWAYS_INLINE void rt_deque_touch(List *list) { ((Deque *)list)->version++; }

static ALWAYS_INLINE void rt_deque_limit(List *list, int64_t most) { ((Deque *)list)->most = most; }

static ALWAYS_INLINE int64_t rt_deque_most(const List *list) { return ((const Deque *)list)->most; }
