/* Every stable sort gives the same order, so this need not be CPython's algorithm. */
#include "chudf/kernel/dynamic.h"

/* Keys of different ranks are in the order of those, which spares most calls of a Before. */
typedef struct Handle {
    int64_t rank;
    const uint8_t *key;
} Handle;

enum { SHORT_RUN = 8 };

static ALWAYS_INLINE bool precedes(const Handle *a, const Handle *b, Before before) {
    return UNLIKELY(a->rank == b->rank) ? before && before(a->key, b->key) : a->rank < b->rank;
}

static void insert_each(Handle *run, size_t size, Before before) {
    for (size_t i = 1; i < size; i++) {
        Handle moving = run[i];
        size_t place = i;
        for (; place > 0 && precedes(&moving, &run[place - 1], before); place--)
            run[place] = run[place - 1];
        run[place] = moving;
    }
}

/* For a few handles, counting those before each has no branch to guess. False after a tie. */
static bool place_each(Handle *run, size_t size, Handle *spare) {
    uint32_t taken = 0;
    for (size_t i = 0; i < size; i++) {
        size_t place = 0;
        for (size_t j = 0; j < size; j++)
            place += run[j].rank < run[i].rank;
        spare[place] = run[i];
        taken |= 1U << place;
    }
    if (taken + 1 != 1U << size)
        return false;
    memcpy(run, spare, size * sizeof(Handle));
    return true;
}

static void merge(Handle *run, size_t middle, size_t size, Handle *spare, Before before) {
    if (!precedes(&run[middle], &run[middle - 1], before))
        return;
    memcpy(spare, run, middle * sizeof(Handle));
    size_t left = 0, right = middle, place = 0;
    while (left < middle && right < size) {
        bool takes_right = precedes(&run[right], &spare[left], before);
        run[place++] = *(takes_right ? run + right : spare + left);
        right += takes_right;
        left += !takes_right;
    }
    memcpy(run + place, spare + left, (middle - left) * sizeof(Handle));
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static void sort(Handle *handles, size_t count, Before before) {
    Handle *spare = rt_allocate(count * sizeof(Handle));
    for (size_t start = 0; start < count; start += SHORT_RUN)
        if (!place_each(handles + start, smaller(SHORT_RUN, count - start), spare))
            insert_each(handles + start, smaller(SHORT_RUN, count - start), before);
    for (size_t run = SHORT_RUN; run < count; run *= 2)
        for (size_t start = 0; start + run < count; start += 2 * run)
            merge(handles + start, run, smaller(2 * run, count - start), spare, before);
}

/* With a NaN there is no order, and the result depends on the algorithm. */
static int64_t rank_of_float(double value) {
    int64_t bits;
    value = rt_number(value) + 0.0; /* Both zeros are one. */
    memcpy(&bits, &value, sizeof bits);
    return bits < 0 ? bits ^ INT64_MAX : bits;
}

static int64_t rank_of_text(Str text) {
    uint8_t first[8] = {0};
    slice_copy_to(first, (Slice){text.data, smaller(text.size, sizeof first)});
    return (int64_t)(__builtin_bswap64(load_unsigned(first, 8)) >> 1);
}

static ALWAYS_INLINE int64_t rank_of(const void *key, KeyStart start) {
    if (start == STARTS_INTEGER)
        return *(const LooseInteger *)key;
    if (start == STARTS_FLOAT)
        return rank_of_float(*(const LooseFloat *)key);
    if (start != STARTS_TEXT)
        return 0;
    Str text;
    memcpy(&text, key, sizeof text);
    return rank_of_text(text);
}

static KeyStart start_of(const Dynamic *key) {
    if (key->tag == TAG_INT)
        return key->size ? STARTS_OTHERWISE : STARTS_INTEGER;
    if (key->tag == TAG_FLOAT)
        return STARTS_FLOAT;
    return rt_holds_str(*key) ? STARTS_TEXT : STARTS_OTHERWISE;
}

/* A Dynamic begins as the number or the Str that it holds does. */
KeyStart rt_common_start(const List *keys, size_t key_width) {
    KeyStart start = keys->size ? start_of(keys->items) : STARTS_INTEGER;
    for (size_t i = 1; i < (size_t)keys->size; i++) {
        if (start_of((const Dynamic *)((const uint8_t *)keys->items + i * key_width)) != start)
            return STARTS_OTHERWISE;
    }
    return start;
}

void rt_sort(List *list, size_t width, const List *keys, size_t key_width, KeyStart start,
             Before before) {
    size_t count = (size_t)list->size;
    const uint8_t *first_key = keys->items;
    Handle *handles = rt_allocate(count * sizeof(Handle));
    for (size_t i = 0; i < count; i++)
        handles[i] = (Handle){rank_of(first_key + i * key_width, start), first_key + i * key_width};
    sort(handles, count, before);
    uint8_t *sorted = rt_allocate(count * width);
    for (size_t i = 0; i < count; i++) {
        size_t offset = (size_t)(handles[i].key - first_key);
        offset = key_width == width ? offset : offset / key_width * width;
        slice_copy_to(sorted + i * width, (Slice){(uint8_t *)list->items + offset, width});
    }
    *list = (List){sorted, list->size, list->size};
}
