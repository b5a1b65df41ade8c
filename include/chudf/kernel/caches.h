/* What stands in for functools.lru_cache. */
#pragma once

#include "chudf/kernel/objects.h"

/* The results of one pure function, by the bytes of its arguments. A zeroed one is empty. */
typedef struct Memo {
    struct MemoEntry **buckets;
    size_t bucket_count;
    size_t count;
    Object chunks; /* A list of the bytes objects that hold the entries, and what those need. */
    uint8_t *top;
    uint8_t *end;
} Memo;

/* The parts end to end, each after its size. */
EXPORTED Str rt_memo_key(size_t count, const Str *parts);

/* The result, or NULL. It lasts at least until the row ends. */
EXPORTED void *rt_memo_find(const Memo *memo, Str key);

/* Comes before an entry is made, and empties a memo that has `most` of them. */
EXPORTED void rt_memo_make_room(Memo *memo, int64_t most);

EXPORTED Str rt_memo_text(Memo *memo, Str text);

/* Makes an object last as long as the entries. It may be NULL. */
EXPORTED void rt_memo_hold(Memo *memo, Object object);

/* Gives the room for the result. */
EXPORTED void *rt_memo_add(Memo *memo, Str key, size_t size);

/* Whether CPython's own cache holds a result for this tuple of positional arguments. */
EXPORTED bool rt_is_cached(Object cache, Object arguments, bool is_typed);
