/* A hash table from bytes to pointers. A zeroed Table is empty and ready. */
#pragma once

#include "chudf/base/slice.h"

typedef struct TableEntry {
    Slice key; /* The table's own copy. */
    uint64_t hash;
    void *value;
} TableEntry;

typedef struct Table {
    TableEntry *entries;
    size_t capacity;
    size_t count;
} Table;

/* NULL when the key is absent. */
void *table_get(const Table *table, Slice key);

/* Adds or replaces. `value` is not NULL. */
void table_put(Table *table, Slice key, void *value);

/* `free_value` may be NULL. */
void table_free(Table *table, void (*free_value)(void *value));
