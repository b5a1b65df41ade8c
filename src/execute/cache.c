#include "chudf/execute/cache.h"

#include "chudf/base/clock.h"
#include "chudf/base/memory.h"

#include <stdlib.h>

enum {
    MOST_BYTES = 64 << 20,
    LARGEST_ENTRY = MOST_BYTES / 16,
    BUCKETS_PER_ENTRY = 4,  /* Most misses then end at an empty bucket. */
    SIZE_STEP = 64,         /* So that an evicted entry's memory usually fits the new one. */
    REVIEW_EVERY = 1 << 13, /* Look-ups. */
    CHEAP_REVIEW_MS = 8,    /* So a row takes about a microsecond at most. */
    REST_ROWS = 24 * REVIEW_EVERY,
    REST_LOOK_EVERY = 256, /* Rows. If they take WAKE_MS, the calls are no longer cheap. */
    WAKE_MS = 20,
    RARE_HITS = 32, /* Fewer than one in this many save less than the misses cost. */
};

typedef struct Entry {
    struct Entry *next_in_bucket;
    struct Entry *next_in_clock;
    const void *types;
    uint32_t hash;
    uint32_t key_size;
    uint32_t result_size;
    uint32_t allocated : 31;
    uint32_t was_used : 1;
    uint8_t bytes[];
} Entry;

struct Cache {
    Entry **buckets;
    size_t mask;
    Entry *hand; /* The newest of a ring. The one after it is the oldest. */
    size_t entries;
    size_t most_entries;
    size_t bytes;

    /* Since the last review. */
    uint32_t rest_left;
    uint32_t lookups;
    uint32_t hits;
    uint32_t evictions;
    int64_t reviewed_ms;
};

Cache *cache_new(size_t most_entries) {
    enum { FIRST_BUCKETS = 64 };
    Cache *cache = NEW(Cache, 1);
    *cache = (Cache){.buckets = NEW(Entry *, FIRST_BUCKETS),
                     .mask = FIRST_BUCKETS - 1,
                     .most_entries = most_entries};
    return cache;
}

void cache_free(Cache *cache) {
    if (!cache)
        return;
    for (Entry *entry = cache->hand, *next; cache->entries > 0; cache->entries--, entry = next) {
        next = entry->next_in_clock;
        free(entry);
    }
    free((void *)cache->buckets);
    free(cache);
}

static COLD void review(Cache *cache) {
    int64_t now = now_ms();
    bool is_cheap = now - cache->reviewed_ms < CHEAP_REVIEW_MS;
    cache->rest_left = is_cheap && cache->hits * RARE_HITS < cache->evictions ? REST_ROWS : 0;
    cache->lookups = cache->hits = cache->evictions = 0;
    cache->reviewed_ms = now;
}

static COLD void look_while_resting(Cache *cache) {
    int64_t now = now_ms();
    if (now - cache->reviewed_ms >= WAKE_MS)
        cache->rest_left = 0;
    cache->reviewed_ms = now;
}

bool cache_is_resting(Cache *cache) {
    if (cache->rest_left == 0)
        return false;
    if (UNLIKELY(--cache->rest_left % REST_LOOK_EVERY == 0))
        look_while_resting(cache);
    return true;
}

bool cache_get(Cache *cache, const CacheKey *key, Slice *result) {
    if (UNLIKELY(++cache->lookups == REVIEW_EVERY))
        review(cache);

    for (Entry *entry = cache->buckets[key->hash & cache->mask]; entry;
         entry = entry->next_in_bucket) {
        if (entry->hash == (uint32_t)key->hash && entry->types == key->types &&
            slice_equals((Slice){entry->bytes, entry->key_size}, key->bytes)) {
            entry->was_used = 1;
            cache->hits++;
            *result = (Slice){entry->bytes + entry->key_size, entry->result_size};
            return true;
        }
    }
    return false;
}

static void link_bucket(Cache *cache, Entry *entry) {
    Entry **bucket = &cache->buckets[entry->hash & cache->mask];
    entry->next_in_bucket = *bucket;
    *bucket = entry;
}

static COLD void grow(Cache *cache) {
    free((void *)cache->buckets);
    cache->mask = cache->mask * 2 + 1;
    cache->buckets = NEW(Entry *, cache->mask + 1);
    for (size_t i = 0; i < cache->entries; i++) {
        cache->hand = cache->hand->next_in_clock;
        link_bucket(cache, cache->hand);
    }
}

static Entry *evict(Cache *cache) {
    Entry *victim;
    while ((victim = cache->hand->next_in_clock)->was_used) {
        victim->was_used = 0;
        cache->hand = victim;
    }
    cache->hand->next_in_clock = victim->next_in_clock;
    Entry **link = &cache->buckets[victim->hash & cache->mask];
    while (*link != victim)
        link = &(*link)->next_in_bucket;
    *link = victim->next_in_bucket;
    cache->entries--;
    cache->evictions++;
    cache->bytes -= victim->allocated;
    return victim;
}

void cache_put(Cache *cache, const CacheKey *key, Slice result) {
    size_t size =
        (sizeof(Entry) + key->bytes.size + result.size + SIZE_STEP - 1) / SIZE_STEP * SIZE_STEP;
    if (size > LARGEST_ENTRY)
        return;
    Entry *entry = NULL;
    while (cache->entries > 0 &&
           (cache->entries >= cache->most_entries || cache->bytes + size > MOST_BYTES)) {
        if (entry)
            free(entry);
        entry = evict(cache);
    }
    if (entry && entry->allocated >= size && entry->allocated <= 2 * size)
        size = entry->allocated;
    else
        entry = reallocate(entry, size);
    *entry = (Entry){.next_in_clock = cache->entries ? cache->hand->next_in_clock : entry,
                     .types = key->types,
                     .hash = (uint32_t)key->hash,
                     .key_size = (uint32_t)key->bytes.size,
                     .result_size = (uint32_t)result.size,
                     .allocated = (uint32_t)size};
    slice_copy_to(entry->bytes, key->bytes);
    slice_copy_to(entry->bytes + key->bytes.size, result);
    if (cache->entries)
        cache->hand->next_in_clock = entry;
    cache->hand = entry;
    link_bucket(cache, entry);
    cache->bytes += size;
    if (UNLIKELY(++cache->entries * BUCKETS_PER_ENTRY > cache->mask + 1))
        grow(cache);
}
