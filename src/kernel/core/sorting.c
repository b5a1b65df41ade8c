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

/* How many handles of a sorted run do not come after `handle`. */
static size_t count_up_to(const Handle *run, size_t size, const Handle *handle, Before before) {
    size_t low = 0;
    while (low < size) {
        size_t middle = (low + size) / 2;
        if (precedes(handle, &run[middle], before))
            size = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void merge(Handle *run, size_t middle, size_t size, Handle *spare, Before before) {
    enum { LOPSIDED = 16 };
    if (!precedes(&run[middle], &run[middle - 1], before))
        return;
    if ((size - middle) * LOPSIDED < middle) {
        /* A few items were added to a sorted list. Each finds its place by halving. */
        memcpy(spare, run + middle, (size - middle) * sizeof(Handle));
        for (size_t left = size - middle; left > 0; left--) {
            size_t place = count_up_to(run, middle, &spare[left - 1], before);
            memmove(run + place + left, run + place, (middle - place) * sizeof(Handle));
            run[place + left - 1] = spare[left - 1];
            middle = place;
        }
        return;
    }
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

/* How many of the handles already rise, or strictly fall, in which case they are turned. */
static size_t natural_run(Handle *run, size_t count, Before before) {
    bool falls = precedes(&run[1], &run[0], before);
    size_t size = 2;
    while (size < count && precedes(&run[size], &run[size - 1], before) == falls)
        size++;
    if (falls)
        rt_list_reverse(&(List){run, (int32_t)size, 0}, sizeof(Handle));
    return size;
}

/* Sorts some of the first handles, and returns how many. */
static size_t take_run(Handle *run, size_t count, Handle *spare, Before before) {
    enum { WORTH_A_LOOK = 32 };
    size_t size = count > WORTH_A_LOOK ? natural_run(run, count, before) : 0;
    if (size >= SHORT_RUN)
        return size;
    size = smaller(SHORT_RUN, count);
    if (!place_each(run, size, spare))
        insert_each(run, size, before);
    return size;
}

/* Each run that waits to be merged is over one and a half times as long as the next. */
static void sort(Handle *handles, size_t count, Handle *spare, Before before) {
    size_t starts[64], depth = 0;
    for (size_t end = 0; end < count;) {
        size_t start = end;
        end += take_run(handles + start, count - start, spare, before);
        while (depth && (end == count || 2 * (start - starts[depth - 1]) <= 3 * (end - start))) {
            size_t first = starts[--depth];
            merge(handles + first, start - first, end - first, spare, before);
            start = first;
        }
        starts[depth++] = start;
    }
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
    size_t scratch = count * (sizeof(Handle) + (width > sizeof(Handle) ? width : sizeof(Handle)));
    Handle *handles = rt_allocate(scratch);
    for (size_t i = 0; i < count; i++)
        handles[i] = (Handle){rank_of(first_key + i * key_width, start), first_key + i * key_width};
    sort(handles, count, handles + count, before);
    uint8_t *sorted = (uint8_t *)(handles + count);
    for (size_t i = 0; i < count; i++) {
        size_t offset = (size_t)(handles[i].key - first_key);
        offset = key_width == width ? offset : offset / key_width * width;
        slice_copy_to(sorted + i * width, (Slice){(uint8_t *)list->items + offset, width});
    }
    slice_copy_to(list->items, (Slice){sorted, count * width});
    /* A loop that sorts must not fill the arena. */
    if (rt.top == (uint8_t *)handles + scratch)
        rt.top = (uint8_t *)handles;
}
