/* The one policy for NULLs, the cache and errors, which every executor follows.
 *
 * A *result* is what the function returned, encoded. An *answer* is what goes on the wire: a
 * result, with an empty error after it if errors are captured, or a value that stands in for one.
 */
#pragma once

#include "chudf/execute/definition.h"

#include "chudf/execute/cache.h"
#include "chudf/format/input.h"

typedef struct Policy {
    const Definition *definition;
    const Type *answer_type;
    bool skips_null;
    bool captures_errors;
    Cache *cache;
    bool cache_may_rest; /* Only where the time between two look-ups is that of a call. */
    Buffer key;
    uint64_t failed_rows;
    uint64_t announced_rows;
} Policy;

/* A row that needs a call, whether or not there is a cache. */
typedef struct CacheMiss {
    bool is_cached; /* Whether its answer belongs in the cache, under `key`. */
    CacheKey key;   /* It lasts until the next row. */
} CacheMiss;

void policy_open(Policy *policy, const Definition *definition);
void policy_close(Policy *policy);

/* Whether any row may be answered without a call. */
static inline bool policy_may_skip_calls(const Policy *policy) {
    return policy->skips_null || policy->cache;
}

bool policy_answer_null(const Policy *policy, const Input *input, Buffer *out);

static inline Slice policy_key_bytes(Policy *policy, const Input *input) {
    if (LIKELY(input->count == 1))
        return input->values[0];
    policy->key.size = 0;
    for (size_t i = 0; i < input->count; i++)
        buffer_put_slice(&policy->key, input->values[i]);
    return buffer_slice(&policy->key);
}

/* Appends the current row's answer if it needs no call, and otherwise fills in `miss`. Call it
 * before any cast. */
static ALWAYS_INLINE bool policy_answer(Policy *policy, const Input *input, const Type *wire_types,
                                        Buffer *out, CacheMiss *miss) {
    if (policy->skips_null && policy_answer_null(policy, input, out))
        return true;
    miss->is_cached = policy->cache && !(policy->cache_may_rest && cache_is_resting(policy->cache));
    if (!miss->is_cached)
        return false;
    Slice known;
    miss->key = cache_key(policy_key_bytes(policy, input), wire_types);
    if (!cache_get(policy->cache, &miss->key, &known))
        return false;
    buffer_put_slice(out, known);
    return true;
}

/* Makes an answer of the result that `out` holds from `start` on, and remembers it. */
static ALWAYS_INLINE void policy_accept(Policy *policy, const CacheMiss *miss, Buffer *out,
                                        size_t start) {
    if (policy->captures_errors)
        buffer_put_leb128(out, 0);
    if (miss->is_cached)
        cache_put(policy->cache, &miss->key,
                  (Slice){buffer_slice(out).data + start, out->size - start});
}

/* The part of a column of answers that takes results. */
static inline ColumnBuilder *policy_results_of(const Policy *policy, ColumnBuilder *answers) {
    return policy->captures_errors ? &answers->children[0] : answers;
}

/* Makes answers of the results that were appended there. */
void policy_accept_column(const Policy *policy, ColumnBuilder *answers);

/* Whether on_error covers the pending exception. */
bool policy_covers_exception(const Policy *policy);

/* Consumes such an exception, which arose at `place` and costs `count` rows from `first_row` to
 * `last_row`. Appends the one answer that they all get. */
COLD void policy_answer_error(Policy *policy, size_t place, uint64_t first_row, uint64_t last_row,
                              size_t count, Buffer *out);

/* Prints how many rows on_error has answered, if that has grown. */
void policy_announce_total(Policy *policy);
