#include "chudf/execute/pending_calls.h"

#include "chudf/base/memory.h"

#include <stdlib.h>

static PendingCall **bucket_of(const PendingCalls *pending, const CacheKey *key) {
    return &pending->buckets[key->hash & (pending->bucket_count - 1)];
}

static void link_call(PendingCalls *pending, PendingCall *call) {
    PendingCall **bucket = bucket_of(pending, &call->key);
    call->next_in_bucket = *bucket;
    *bucket = call;
}

static COLD void grow(PendingCalls *pending) {
    enum { FIRST_BUCKETS = 64 };
    PendingCalls old = *pending;
    pending->bucket_count = old.bucket_count ? 2 * old.bucket_count : FIRST_BUCKETS;
    pending->buckets = NEW(PendingCall *, pending->bucket_count);
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (PendingCall *call = old.buckets[i], *next; call; call = next) {
            next = call->next_in_bucket;
            link_call(pending, call);
        }
    }
    pending_calls_free(&old);
}

PendingCall *pending_call_acquire(PendingCalls *pending, const CacheKey *key, bool *is_new) {
    if (pending->count == pending->bucket_count)
        grow(pending);
    PendingCall *call = *bucket_of(pending, key);
    while (call && !(call->key.hash == key->hash && call->key.types == key->types &&
                     slice_equals(call->key.bytes, key->bytes)))
        call = call->next_in_bucket;
    *is_new = !call;
    if (*is_new) {
        call = reallocate(NULL, sizeof(PendingCall) + key->bytes.size);
        *call = (PendingCall){.key = *key};
        slice_copy_to(call->key_bytes, key->bytes);
        call->key.bytes.data = call->key_bytes;
        link_call(pending, call);
        pending->count++;
    }
    call->holders++;
    return call;
}

void pending_call_complete(PendingCalls *pending, PendingCall *call, Slice answer,
                           bool has_failed) {
    PendingCall **link = bucket_of(pending, &call->key);
    while (*link != call)
        link = &(*link)->next_in_bucket;
    *link = call->next_in_bucket;
    pending->count--;
    call->has_failed = has_failed;
    if (call->holders > 1)
        buffer_put_slice(&call->answer, answer);
}

void pending_call_release(PendingCall *call) {
    if (--call->holders == 0) {
        buffer_free(&call->answer);
        free(call);
    }
}

void pending_calls_free(PendingCalls *pending) {
    free((void *)pending->buckets);
    *pending = (PendingCalls){0};
}
