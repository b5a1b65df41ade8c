#include "chudf/kernel/dicts.h"

#include "chudf/kernel/notes.h"

/* A first capacity spares most rows any growth, but a row of many small dicts cannot afford it. */
enum { USUAL_CAPACITY = 32, LEAST_CAPACITY = 1 };

static int32_t no_buckets = NO_ENTRY;

Dict *rt_dict_new(void) {
    Dict *dict = rt_allocate(sizeof(Dict));
    *dict = (Dict){.buckets = &no_buckets};
    return dict;
}

static int32_t capacity_above(int32_t size) {
    int32_t capacity = rt.is_large_row ? LEAST_CAPACITY : USUAL_CAPACITY;
    while (capacity <= size)
        capacity *= 2;
    return capacity;
}

static void move_items(void *to, const void *from, int32_t place, int32_t start, int32_t stop,
                       size_t width) {
    if (width)
        memmove((uint8_t *)to + (size_t)place * width,
                (const uint8_t *)from + (size_t)start * width, (size_t)(stop - start) * width);
}

/* Moves the entries that were not removed to the front of `dict`, whose memory may be `old`'s. */
static void refill(Dict *dict, const Dict *old, int32_t capacity) {
    uint32_t mask = (uint32_t)capacity * BUCKETS_PER_ENTRY - 1;
    int32_t *buckets = dict->buckets, place = 0;
    memset(buckets, NO_ENTRY, (mask + 1) * sizeof *buckets);
    for (int32_t entry = old->first, used = old->used; entry < used; entry++) {
        int32_t start = entry, run = place;
        for (; entry < used && old->links[entry].next != REMOVED; entry++) {
            uint32_t hash = old->links[entry].hash;
            dict->links[place] = (DictLink){hash, buckets[hash & mask]};
            buckets[hash & mask] = place++;
        }
        if (entry > start) {
            move_items(dict->keys, old->keys, run, start, entry, dict->key_width);
            move_items(dict->values, old->values, run, start, entry, dict->value_width);
        }
    }
    dict->mask = mask;
    dict->used = place;
    dict->capacity = capacity;
    dict->first = 0;
}

static void relocate(Dict *dict, int32_t capacity, size_t key_width, size_t value_width) {
    Dict old = *dict;
    dict->key_width = (uint32_t)key_width;
    dict->value_width = (uint32_t)value_width;
    dict->keys = rt_allocate((size_t)capacity * key_width);
    dict->values = rt_allocate((size_t)capacity * value_width);
    dict->links =
        rt_allocate((size_t)capacity * (sizeof(DictLink) + BUCKETS_PER_ENTRY * sizeof(int32_t)));
    dict->buckets = (int32_t *)(dict->links + capacity);
    refill(dict, &old, capacity);
}

/* In place. A smaller capacity keeps the next time as cheap as the changes that lead to it. */
static void close_gaps(Dict *dict) {
    int32_t enough = capacity_above(2 * dict->size + USUAL_CAPACITY / 2);
    refill(dict, dict, enough < dict->capacity ? enough : dict->capacity);
}

void rt_dict_grow(Dict *dict, size_t key_width, size_t value_width) {
    if (dict->size < dict->used / 2)
        close_gaps(dict);
    else
        relocate(dict, capacity_above(dict->used), key_width, value_width);
}

Dict *rt_dict_copy(const Dict *dict, size_t key_width, size_t value_width) {
    Dict *copy = rt_dict_new();
    *copy = *dict;
    relocate(copy, capacity_above(dict->size), key_width, value_width);
    return copy;
}

void rt_dict_clear(Dict *dict) {
    dict->size = dict->used = 0;
    dict->version++;
    if (dict->capacity)
        close_gaps(dict);
}

void rt_dict_remove(Dict *dict, int64_t entry) {
    int32_t *place = &dict->buckets[dict->links[entry].hash & dict->mask];
    while (*place != entry)
        place = &dict->links[*place].next;
    *place = dict->links[entry].next;
    dict->links[entry].next = REMOVED;
    dict->size--;
    dict->version++;
    dict->first = (int32_t)rt_dict_skip(dict, dict->first);
    if (UNLIKELY(dict->used > USUAL_CAPACITY && dict->size < dict->used / 4))
        close_gaps(dict);
}

static ALWAYS_INLINE uint64_t hash_words(const uint8_t *at, size_t size) {
    uint64_t hash = size;
    for (size_t i = 0; i + 8 < size; i += 8)
        hash = rt_hash_mix(load_unsigned(at + i, 8), hash);
    return rt_hash_mix(load_unsigned(at + size - 8, 8), hash);
}

/* CPython too hashes a text only once. */
static __attribute__((noinline)) uint64_t hash_long(Str text) {
    Note *note = note_of(NOTE_HASH, text.data, text.size);
    if (!note->number)
        note->number = hash_words(text.data, text.size);
    return note->number;
}

uint64_t rt_hash_str(Str text) {
    const uint8_t *at = text.data;
    size_t size = text.size;
    if (size < 4)
        return rt_hash_short(at, size);
    if (size <= 8)
        return rt_hash_mix(load_unsigned(at, 4) << 32 | load_unsigned(at + size - 4, 4), size);
    return LIKELY(size < LONG_TEXT) ? hash_words(at, size) : hash_long(text);
}

uint64_t rt_hash_float(double value) {
    if (rt_nearest(rt_number(value)) == value && value >= -0x1p127 && value < 0x1p127)
        return rt_hash_int((Wide)value);
    return rt_hash_mix(load_unsigned((const uint8_t *)&value, sizeof value), 0);
}
