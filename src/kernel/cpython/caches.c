#include "chudf/kernel/host.h"

#include "chudf/kernel/caches.h"
#include "chudf/kernel/dicts.h"

typedef struct MemoEntry {
    struct MemoEntry *next;
    uint64_t hash;
    Str key;
    Wide result[];
} MemoEntry;

Str rt_memo_key(size_t count, const Str *parts) {
    size_t size = count * sizeof parts->size;
    for (size_t i = 0; i < count; i++)
        size += parts[i].size;
    uint8_t *start = rt_allocate(size), *at = start;
    for (size_t i = 0; i < count; i++) {
        memcpy(at, &parts[i].size, sizeof parts->size);
        slice_copy_to(at + sizeof parts->size, (Slice){parts[i].data, parts[i].size});
        at += sizeof parts->size + parts[i].size;
    }
    return rt_bytes(start, size);
}

static MemoEntry **bucket_of(const Memo *memo, uint64_t hash) {
    return &memo->buckets[hash & (memo->bucket_count - 1)];
}

void *rt_memo_find(const Memo *memo, Str key) {
    uint64_t hash = rt_hash_str(key);
    MemoEntry *entry = memo->count ? *bucket_of(memo, hash) : NULL;
    while (entry && !(entry->hash == hash && rt_str_equal(entry->key, key)))
        entry = entry->next;
    return entry ? entry->result : NULL;
}

void rt_memo_hold(Memo *memo, Object object) {
    memo->chunks = memo->chunks ? memo->chunks : PyList_New(0);
    require_success(memo->chunks && (!object || PyList_Append(memo->chunks, object) == 0));
}

static void *allocate(Memo *memo, size_t size) {
    enum { CHUNK = 16 << 10, ALIGNMENT = _Alignof(Wide) };
    if (size + ALIGNMENT > (size_t)(memo->end - memo->top)) {
        size_t room = size + ALIGNMENT + CHUNK;
        PyObject *chunk = host_hold(PyBytes_FromStringAndSize(NULL, (Py_ssize_t)room));
        rt_memo_hold(memo, chunk);
        memo->top = (uint8_t *)PyBytes_AS_STRING(chunk);
        memo->end = memo->top + room;
        rt_release_objects();
    }
    uint8_t *start = memo->top + -(uintptr_t)memo->top % ALIGNMENT;
    memo->top = start + size;
    return start;
}

static void link_entry(Memo *memo, MemoEntry *entry) {
    entry->next = *bucket_of(memo, entry->hash);
    *bucket_of(memo, entry->hash) = entry;
}

void rt_memo_make_room(Memo *memo, int64_t most) {
    enum { FEWEST_BUCKETS = 64 };
    if (memo->count >= (size_t)most) {
        /* The row may still hold text that lies in there. */
        arena_keep(memo->chunks, sizeof(Object));
        Py_DECREF((PyObject *)memo->chunks);
        *memo = (Memo){0};
    }
    if (memo->count < memo->bucket_count)
        return;
    Memo old = *memo;
    size_t count = old.bucket_count ? 4 * old.bucket_count : FEWEST_BUCKETS;
    memo->buckets = (MemoEntry **)memset(allocate(memo, count * sizeof(MemoEntry *)), 0,
                                         count * sizeof(MemoEntry *));
    memo->bucket_count = count;
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (MemoEntry *entry = old.buckets[i], *next; entry; entry = next) {
            next = entry->next;
            link_entry(memo, entry);
        }
    }
}

Str rt_memo_text(Memo *memo, Str text) {
    uint8_t *copy = allocate(memo, text.size);
    slice_copy_to(copy, (Slice){text.data, text.size});
    return (Str){copy, text.size, text.length};
}

void *rt_memo_add(Memo *memo, Str key, size_t size) {
    MemoEntry *entry = allocate(memo, sizeof(MemoEntry) + size);
    entry->key = rt_memo_text(memo, key);
    entry->hash = rt_hash_str(key);
    link_entry(memo, entry);
    memo->count++;
    return entry->result;
}

/* The key is made as in CPython's _functoolsmodule.c. */
bool rt_is_cached(Object cache, Object arguments, bool is_typed) {
    PyObject *key = arguments;
    Py_ssize_t count = PyTuple_GET_SIZE(key);
    if (is_typed) {
        key = host_hold(PyTuple_New(2 * count));
        for (Py_ssize_t i = 0; i < count; i++) {
            PyObject *argument = PyTuple_GET_ITEM((PyObject *)arguments, i);
            PyTuple_SET_ITEM(key, i, Py_NewRef(argument));
            PyTuple_SET_ITEM(key, count + i, Py_NewRef((PyObject *)Py_TYPE(argument)));
        }
    } else if (count == 1) {
        PyObject *only = PyTuple_GET_ITEM(key, 0);
        key = PyUnicode_CheckExact(only) || PyLong_CheckExact(only) ? only : key;
    }
    int found = PyDict_Contains(cache, key);
    if (found < 0)
        host_hold(NULL);
    rt_release_objects();
    return found;
}
