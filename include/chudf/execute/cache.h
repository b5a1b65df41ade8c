/* Encoded results by argument bytes. Bounded in entries and in bytes; evicts by the clock rule. */
#pragma once

#include "chudf/base/slice.h"

typedef struct Cache Cache;

typedef struct CacheKey {
    Slice bytes;
    const void *types; /* The same bytes mean another value under other wire types. */
    uint64_t hash;
} CacheKey;

static inline CacheKey cache_key(Slice bytes, const void *types) {
    return (CacheKey){bytes, types, slice_hash(bytes, (uintptr_t)types)};
}

Cache *cache_new(size_t most_entries);

/* Also takes NULL. */
void cache_free(Cache *cache);

/* Whether to skip the cache for this row. It rests for a while when it is full, nearly always
 * misses, and the calls are so cheap that a miss slows them. */
bool cache_is_resting(Cache *cache);

/* The result lasts until the next cache_put. */
bool cache_get(Cache *cache, const CacheKey *key, Slice *result);

/* Call it after a cache_get of the same key has missed. */
void cache_put(Cache *cache, const CacheKey *key, Slice result);
