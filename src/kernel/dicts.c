#include "chudf/kernel/dicts.h"

static int32_t no_buckets = NO_ENTRY;

Dict *rt_dict_new(void) {
    Dict *dict = rt_allocate(sizeof(Dict));
    *dict = (Dict){.buckets = &no_buckets};
    return dict;
}

void rt_dict_clear(Dict *dict) {
    *dict = (Dict){.buckets = &no_buckets, .version = dict->version + 1};
}

static void *enlarged(const void *items, size_t used, size_t capacity, size_t width) {
    uint8_t *larger = rt_allocate(capacity * width);
    slice_copy_to(larger, (Slice){items, used * width});
    return larger;
}

void rt_dict_grow(Dict *dict, size_t key_width, size_t value_width) {
    enum { FEWEST = 32 };
    size_t used = (size_t)dict->used;
    size_t capacity = FEWEST;
    while (capacity <= used)
        capacity *= 2;
    dict->keys = enlarged(dict->keys, used, capacity, key_width);
    dict->values = enlarged(dict->values, used, capacity, value_width);
    dict->links = enlarged(dict->links, used, capacity, sizeof(DictLink));
    dict->capacity = (int32_t)capacity;
    size_t buckets = BUCKETS_PER_ENTRY * capacity;
    dict->mask = (uint32_t)buckets - 1;
    dict->buckets = rt_allocate(buckets * sizeof(int32_t));
    memset(dict->buckets, NO_ENTRY, buckets * sizeof(int32_t));
    for (int32_t entry = 0; entry < dict->used; entry++) {
        DictLink *link = &dict->links[entry];
        if (link->next != REMOVED) {
            link->next = dict->buckets[link->hash & dict->mask];
            dict->buckets[link->hash & dict->mask] = entry;
        }
    }
}

Dict *rt_dict_copy(const Dict *dict, size_t key_width, size_t value_width) {
    Dict *copy = rt_dict_new();
    *copy = *dict;
    rt_dict_grow(copy, key_width, value_width);
    return copy;
}

void rt_dict_remove(Dict *dict, int64_t entry) {
    int32_t *place = &dict->buckets[dict->links[entry].hash & dict->mask];
    while (*place != entry)
        place = &dict->links[*place].next;
    *place = dict->links[entry].next;
    dict->links[entry].next = REMOVED;
    dict->size--;
    dict->version++;
}

uint64_t rt_hash_str(Str text) {
    const uint8_t *at = text.data;
    size_t size = text.size;
    if (size < 4)
        return rt_hash_short(at, size);
    if (size <= 8)
        return rt_hash_mix(load_unsigned(at, 4) << 32 | load_unsigned(at + size - 4, 4), size);
    uint64_t hash = size;
    for (size_t i = 0; i + 8 < size; i += 8)
        hash = rt_hash_mix(load_unsigned(at + i, 8), hash);
    return rt_hash_mix(load_unsigned(at + size - 8, 8), hash);
}

uint64_t rt_hash_float(double value) {
    if (rt_nearest(rt_number(value)) == value && value >= -0x1p127 && value < 0x1p127)
        return rt_hash_int((Wide)value);
    return rt_hash_mix(load_unsigned((const uint8_t *)&value, sizeof value), 0);
}
