/* Encoded results by argument bytes. Bounded in entries and in bytes; evicts by the clock rule.
 * While it is full, nearly always misses, and calls are cheap, it only keeps a sample of the keys.
 */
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

/* The result lasts until the next cache_put. */
bool cache_get(Cache *cache, const CacheKey *key, Slice *result);

/* Call it after a cache_get of the same key has missed. */
void cache_put(Cache *cache, const CacheKey *key, Slice result);
