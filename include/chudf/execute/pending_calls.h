/* Calls that are planned or in flight, by their cache keys, so that an equal row waits for the
 * first one's answer and makes no call of its own. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/execute/cache.h"

typedef struct PendingCall {
    struct PendingCall *next_in_bucket;
    CacheKey key;
    size_t holders;
    Buffer answer; /* Set by pending_call_complete, if another row waits for the call too. */
    bool has_failed;
    uint8_t key_bytes[];
} PendingCall;

/* A zeroed PendingCalls is empty. */
typedef struct PendingCalls {
    PendingCall **buckets;
    size_t bucket_count;
    size_t count;
} PendingCalls;

/* The pending call for the key, or a new one if there is none. The caller releases it. */
PendingCall *pending_call_acquire(PendingCalls *pending, const CacheKey *key, bool *is_new);

/* For the row that made the call. Later rows no longer find it. */
void pending_call_complete(PendingCalls *pending, PendingCall *call, Slice answer, bool has_failed);

void pending_call_release(PendingCall *call);

/* Frees the table, but no call. */
void pending_calls_free(PendingCalls *pending);
