/* Dicts and sets: entries in the order of their insertion, chained by hash.
 * The kernel hashes and compares the keys itself, since only it knows their type. */
#pragma once

#include "chudf/kernel/floats.h"
#include "chudf/kernel/text.h"

enum { NO_ENTRY = -1, REMOVED = -2 };

enum { BUCKETS_PER_ENTRY = 2 };

typedef struct DictLink {
    uint32_t hash;
    int32_t next;
} DictLink;

/* A set's entries in CPython's order. */
typedef struct SetOrder {
    int32_t size;
    int32_t searches;
    int32_t entries[];
} SetOrder;

typedef struct Dict {
    void *keys;
    void *values;
    DictLink *links;
    int32_t *buckets;
    uint32_t mask;
    int32_t used;     /* Entries, the removed ones included. */
    int32_t capacity; /* SHARED, as in a List. */
    int32_t size;
    int32_t version; /* Counts the keys added and removed, so that an iterator notices. */
    union {
        void *factory;   /* Of a defaultdict, unless the compiler knows all about it. */
        SetOrder *order; /* Of a set, once it has been needed. */
    };
    int32_t first; /* All the entries before this one were removed. */
    uint32_t key_width;
    uint32_t value_width;
} Dict;

#define KEY(Key, dict, entry) (((Key *)(dict)->keys)[entry])
#define VALUE(Value, dict, entry) (((Value *)(dict)->values)[entry])

EXPORTED Dict *rt_dict_new(void);
EXPORTED Dict *rt_dict_copy(const Dict *dict, size_t key_width, size_t value_width);
EXPORTED void rt_dict_grow(Dict *dict, size_t key_width, size_t value_width);

/* This and rt_dict_add may renumber the entries, to close the gaps of removed ones. */
EXPORTED void rt_dict_remove(Dict *dict, int64_t entry);

EXPORTED void rt_dict_clear(Dict *dict);
EXPORTED uint64_t rt_hash_str(Str text);

/* NaN is found by identity, which a kernel does not keep, so it hands back. */
EXPORTED uint64_t rt_hash_float(double value);

static ALWAYS_INLINE uint64_t rt_hash_mix(uint64_t a, uint64_t b) {
    UnsignedWide product = (UnsignedWide)(a ^ 0xD6E8FEB86659FD93) * (b ^ 0x9E3779B97F4A7C15);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* The high half counts only where it is more than the sign of the low one. */
static ALWAYS_INLINE uint64_t rt_hash_int(Wide value) {
    return rt_hash_mix((uint64_t)value, (uint64_t)(value >> 64) ^ (uint64_t)((int64_t)value >> 63));
}

/* Text of up to three bytes. */
static ALWAYS_INLINE uint64_t rt_hash_short(const uint8_t *at, size_t size) {
    return rt_hash_mix(size ? at[0] | at[size / 2] << 8 | at[size - 1] << 16 : 0, size);
}

static ALWAYS_INLINE uint64_t rt_hash_char(Char c) {
    return LIKELY(c < 0x80) ? rt_hash_short(&(uint8_t){c}, 1) : rt_hash_str(rt_encode_char(c));
}

/* The first entry with this hash in the chain that starts at `entry`, or NO_ENTRY. */
static ALWAYS_INLINE int64_t rt_dict_match(const Dict *dict, int32_t entry, uint32_t hash) {
    while (entry != NO_ENTRY && dict->links[entry].hash != hash)
        entry = dict->links[entry].next;
    return entry;
}

static ALWAYS_INLINE int64_t rt_dict_first(const Dict *dict, uint32_t hash) {
    return rt_dict_match(dict, dict->buckets[hash & dict->mask], hash);
}

static ALWAYS_INLINE int64_t rt_dict_next(const Dict *dict, int64_t entry) {
    return rt_dict_match(dict, dict->links[entry].next, dict->links[entry].hash);
}

/* Adds an entry for the caller to fill. */
static ALWAYS_INLINE int64_t rt_dict_add(Dict *dict, uint32_t hash, size_t key_width,
                                         size_t value_width) {
    if (UNLIKELY(dict->used >= dict->capacity))
        rt_dict_grow(dict, key_width, value_width);
    int32_t entry = dict->used++;
    int32_t *bucket = &dict->buckets[hash & dict->mask];
    dict->links[entry] = (DictLink){hash, *bucket};
    *bucket = entry;
    dict->size++;
    dict->version++;
    return entry;
}

/* The first entry from `entry` on that was not removed, or `used`. */
static ALWAYS_INLINE int64_t rt_dict_skip(const Dict *dict, int64_t entry) {
    while (entry < dict->used && UNLIKELY(dict->links[entry].next == REMOVED))
        entry = entry < dict->first ? dict->first : entry + 1;
    return entry;
}

/* An empty dict. `capacity` is a power of two. */
static ALWAYS_INLINE Dict *rt_dict_with_room(size_t capacity, size_t key_width,
                                             size_t value_width) {
    size_t buckets = BUCKETS_PER_ENTRY * capacity;
    Dict *dict =
        rt_allocate(sizeof(Dict) + capacity * sizeof(DictLink) + buckets * sizeof(int32_t));
    DictLink *links = (DictLink *)(dict + 1);
    *dict = (Dict){
        .links = links,
        .buckets = memset(links + capacity, NO_ENTRY, buckets * sizeof(int32_t)),
        .mask = (uint32_t)buckets - 1,
        .capacity = (int32_t)capacity,
        .key_width = (uint32_t)key_width,
        .value_width = (uint32_t)value_width,
    };
    dict->keys = rt_allocate(capacity * key_width);
    dict->values = rt_allocate(capacity * value_width);
    return dict;
}

/* A copy of one of CPython's sets has its order already. */
static ALWAYS_INLINE bool rt_lacks_set_order(const Dict *set) {
    return set->capacity != SHARED && set->size > 1 &&
           (!set->order || set->order->size < set->size);
}

static ALWAYS_INLINE int64_t rt_entry_in_order(const Dict *set, int64_t position) {
    return set->order ? set->order->entries[position] : position;
}

static ALWAYS_INLINE void rt_dict_add_factory(Dict *dict, size_t size) {
    dict->factory = rt_allocate(size);
}

/* The last entry up to `entry` that was not removed, or a negative number. */
static ALWAYS_INLINE int64_t rt_dict_skip_back(const Dict *dict, int64_t entry) {
    while (entry >= 0 && UNLIKELY(dict->links[entry].next == REMOVED))
        entry--;
    return entry;
}

/* The first or last entry of a dict that has one. Removed entries after the last are dropped. */
static ALWAYS_INLINE int64_t rt_dict_end(Dict *dict, bool is_last) {
    if (!is_last)
        return rt_dict_skip(dict, 0);
    dict->used = (int32_t)rt_dict_skip_back(dict, dict->used - 1) + 1;
    return dict->used - 1;
}
