#include "chudf/execute/promises.h"

#include "chudf/base/memory.h"

#include <stdlib.h>

static Promise **bucket_of(const Promises *promises, const CacheKey *key) {
    return &promises->buckets[key->hash & (promises->bucket_count - 1)];
}

static void link_promise(Promises *promises, Promise *promise) {
    Promise **bucket = bucket_of(promises, &promise->key);
    promise->next_in_bucket = *bucket;
    *bucket = promise;
}

static COLD void grow(Promises *promises) {
    enum { FIRST_BUCKETS = 64 };
    Promises old = *promises;
    promises->bucket_count = old.bucket_count ? 2 * old.bucket_count : FIRST_BUCKETS;
    promises->buckets = NEW(Promise *, promises->bucket_count);
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (Promise *promise = old.buckets[i], *next; promise; promise = next) {
            next = promise->next_in_bucket;
            link_promise(promises, promise);
        }
    }
    promises_free(&old);
}

Promise *promise_take(Promises *promises, const CacheKey *key, bool *is_new) {
    if (promises->count == promises->bucket_count)
        grow(promises);
    Promise *promise = *bucket_of(promises, key);
    while (promise && !(promise->key.hash == key->hash && promise->key.types == key->types &&
                        slice_equals(promise->key.bytes, key->bytes)))
        promise = promise->next_in_bucket;
    *is_new = !promise;
    if (*is_new) {
        promise = reallocate(NULL, sizeof(Promise) + key->bytes.size);
        *promise = (Promise){.key = *key};
        slice_copy_to(promise->key_bytes, key->bytes);
        promise->key.bytes.data = promise->key_bytes;
        link_promise(promises, promise);
        promises->count++;
    }
    promise->holders++;
    return promise;
}

void promise_keep(Promises *promises, Promise *promise, Slice answer, bool has_failed) {
    Promise **link = bucket_of(promises, &promise->key);
    while (*link != promise)
        link = &(*link)->next_in_bucket;
    *link = promise->next_in_bucket;
    promises->count--;
    promise->has_failed = has_failed;
    if (promise->holders > 1)
        buffer_put_slice(&promise->answer, answer);
}

void promise_release(Promise *promise) {
    if (--promise->holders == 0) {
        buffer_free(&promise->answer);
        free(promise);
    }
}

void promises_free(Promises *promises) {
    free((void *)promises->buckets);
    *promises = (Promises){0};
}
