/* Calls that are planned or in flight, by their cache keys, so that an equal row waits for the
 * first one's answer and makes no call of its own. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/execute/cache.h"

typedef struct Promise {
    struct Promise *next_in_bucket;
    CacheKey key;
    size_t holders;
    Buffer answer; /* Set by promise_keep, if another row holds the promise too. */
    bool has_failed;
    uint8_t key_bytes[];
} Promise;

/* A zeroed Promises is empty. */
typedef struct Promises {
    Promise **buckets;
    size_t bucket_count;
    size_t count;
} Promises;

/* The open promise for the key, or a new one if there is none. The caller releases it. */
Promise *promise_take(Promises *promises, const CacheKey *key, bool *is_new);

/* For the row that made the promise. Later rows no longer find it. */
void promise_keep(Promises *promises, Promise *promise, Slice answer, bool has_failed);

void promise_release(Promise *promise);

/* Frees the table, but no promise. */
void promises_free(Promises *promises);
