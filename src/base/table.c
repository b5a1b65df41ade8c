#include "chudf/base/table.h"

#include "chudf/base/memory.h"

#include <stdlib.h>

static TableEntry *find_slot(const Table *table, Slice key, uint64_t hash) {
    for (size_t i = hash;; i++) {
        TableEntry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->value || (entry->hash == hash && slice_equals(entry->key, key)))
            return entry;
    }
}

static void grow(Table *table) {
    Table old = *table;
    table->capacity = old.capacity ? old.capacity * 2 : 8;
    table->entries = NEW(TableEntry, table->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            *find_slot(table, old.entries[i].key, old.entries[i].hash) = old.entries[i];
    free(old.entries);
}

void *table_get(const Table *table, Slice key) {
    return table->count ? find_slot(table, key, slice_hash(key, 0))->value : NULL;
}

void table_put(Table *table, Slice key, void *value) {
    if (table->count * 2 >= table->capacity)
        grow(table);
    uint64_t hash = slice_hash(key, 0);
    TableEntry *entry = find_slot(table, key, hash);
    if (!entry->value) {
        *entry = (TableEntry){{(const uint8_t *)slice_copy(key), key.size}, hash, NULL};
        table->count++;
    }
    entry->value = value;
}

void table_free(Table *table, void (*free_value)(void *value)) {
    for (size_t i = 0; i < table->capacity; i++) {
        free((void *)table->entries[i].key.data);
        if (free_value && table->entries[i].value)
            free_value(table->entries[i].value);
    }
    free(table->entries);
    *table = (Table){0};
}
