/* LowCardinality: the distinct values, then a key for each row. If it is Nullable, key 0 is NULL.
 */
#include "chudf/base/memory.h"
#include "chudf/columns/family.h"
#include "chudf/types/layout.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    DICTIONARY_VERSION = 1,
    KEY_WIDTH_MASK = 0x03, /* The logarithm of a key's width. */
    HAS_ENTRIES = 0x200,
    REPLACES_ENTRIES = 0x400,
};

static bool is_nullable(const Type *type) { return type_child(type, 0)->kind == TYPE_NULLABLE; }

static Status read_prefix(Reading *reading, Column *column) {
    uint64_t version;
    TRY(reader_integer(reading->reader, 8, &version));
    if (version != DICTIONARY_VERSION)
        return FAIL(FAIL_INPUT, "unknown version %" PRIu64 " of LowCardinality", version);
    column_add_child(column, type_without_null(column->type),
                     column->depth + 1 + is_nullable(column->type));
    return OK;
}

/* Notes where each entry begins, and returns the size of the longest. */
static size_t index_entries(const Reading *reading, Column *column) {
    const Column *entries = column->children[0];
    if (entries->type->width)
        return entries->type->width;
    Cursor start = column_peek(reading, entries);
    Cursor at = start;
    size_t longest = 0;
    buffer_put_integer(&column->entries, 0, 8);
    for (size_t i = 0; i < entries->rows; i++) {
        size_t size = value_take(&at, entries->type).size;
        longest = size > longest ? size : longest;
        buffer_put_integer(&column->entries, (uint64_t)(at - start), 8);
    }
    return longest;
}

static ALWAYS_INLINE uint64_t largest_of_width(Cursor keys, size_t rows, size_t width) {
    uint64_t largest = 0;
    for (size_t row = 0; row < rows; row++) {
        uint64_t key = load_unsigned(keys + row * width, width);
        largest = key > largest ? key : largest;
    }
    return largest;
}

static uint64_t largest_key(Cursor keys, size_t rows, size_t width) {
    return width == 1   ? largest_of_width(keys, rows, 1)
           : width == 2 ? largest_of_width(keys, rows, 2)
                        : largest_of_width(keys, rows, width);
}

static Status read_data(Reading *reading, Column *column, size_t rows) {
    uint64_t flags, entries, keys;
    TRY(reader_integer(reading->reader, 8, &flags));
    if ((flags & ~(uint64_t)(KEY_WIDTH_MASK | REPLACES_ENTRIES)) != HAS_ENTRIES)
        return FAIL(FAIL_INPUT, "unknown flags 0x%" PRIx64 " of a dictionary", flags);
    column->key_width = (size_t)1 << (flags & KEY_WIDTH_MASK);
    TRY(reader_integer(reading->reader, 8, &entries));
    TRY(column_read_children(reading, column, entries));
    reading_grow(reading, rows, index_entries(reading, column));
    TRY(reader_integer(reading->reader, 8, &keys));
    if (keys != rows)
        return FAIL(FAIL_INPUT, "a dictionary has %" PRIu64 " keys for %zu rows", keys, rows);
    TRY(column_read_items(reading, column, rows, column->key_width));
    uint64_t largest = largest_key(column_peek(reading, column), rows, column->key_width);
    if (largest >= entries)
        return FAIL(FAIL_INPUT, "key %" PRIu64 " is outside a dictionary of %" PRIu64 " entries",
                    largest, entries);
    return OK;
}

static inline size_t take_key(Column *column) {
    return load_unsigned(cursor_take(&column->at, column->key_width), column->key_width);
}

static inline Slice entry_at(const Column *column, size_t key) {
    const Column *entries = column->children[0];
    size_t width = entries->type->width;
    if (width)
        return (Slice){entries->start + key * width, width};
    size_t begin = load_unsigned(column->entries.data + key * 8, 8);
    size_t end = load_unsigned(column->entries.data + key * 8 + 8, 8);
    return (Slice){entries->start + begin, end - begin};
}

static void take(Column *column, Buffer *out) {
    size_t key = take_key(column);
    if (is_nullable(column->type)) {
        buffer_put_byte(out, key == 0);
        if (key == 0)
            return;
    }
    buffer_put_slice(out, entry_at(column, key));
}

static void skip(Column *column, Extent *extent) {
    size_t key = take_key(column);
    bool nullable = is_nullable(column->type);
    extent->bytes += nullable + (nullable && key == 0 ? 0 : entry_at(column, key).size);
}

typedef struct Slot {
    Slice value; /* No value is empty, so a size of 0 marks a free slot. */
    uint64_t hash;
    size_t key;
} Slot;

/* Unlike a Table, it borrows its values, and a look-up is inlined into the loop over rows. */
typedef struct Dictionary {
    Slot *slots;
    size_t capacity;
    size_t count;
} Dictionary;

static inline Slot *find_slot(const Dictionary *dictionary, Slice value, uint64_t hash) {
    for (size_t i = hash;; i++) {
        Slot *slot = &dictionary->slots[i & (dictionary->capacity - 1)];
        if (!slot->value.size || (slot->hash == hash && slice_equals(slot->value, value)))
            return slot;
    }
}

static void grow(Dictionary *dictionary) {
    Dictionary old = *dictionary;
    dictionary->capacity = old.capacity ? old.capacity * 2 : 256;
    dictionary->slots = NEW(Slot, dictionary->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value.size)
            *find_slot(dictionary, old.slots[i].value, old.slots[i].hash) = old.slots[i];
    free(old.slots);
}

/* Appends the value to `entries` if it is new. */
static inline size_t key_of(Dictionary *dictionary, Slice value, Buffer *entries) {
    uint64_t hash = slice_hash(value, 0);
    Slot *slot = find_slot(dictionary, value, hash);
    if (LIKELY(slot->value.size))
        return slot->key;
    *slot = (Slot){value, hash, dictionary->count++};
    buffer_put_slice(entries, value);
    if (dictionary->count * 2 > dictionary->capacity)
        grow(dictionary);
    return dictionary->count - 1;
}

static void put_keys(Buffer *out, const size_t *keys, size_t rows, size_t width) {
    buffer_put_integer(out, rows, 8);
    uint8_t *to = buffer_reserve(out, rows * width + sizeof *keys);
    /* A store of fixed size is faster. The next key overwrites the bytes past `width`. */
    for (size_t row = 0; row < rows; row++)
        memcpy(to + row * width, &keys[row], sizeof *keys);
    out->size += rows * width;
}

static void write_column(Writing *writing, const Type *type, Slice values, size_t rows) {
    buffer_put_integer(&writing->prefix, DICTIONARY_VERSION, 8);
    if (rows == 0)
        return;
    const Type *entry = type_without_null(type);
    bool nullable = is_nullable(type);
    Buffer *out = writing->data;
    size_t header = out->size;
    buffer_extend(out, 2 * sizeof(uint64_t));

    /* ClickHouse's own dictionaries open with NULL's placeholder and the default. */
    Buffer default_value = {0};
    value_put_default(&default_value, entry);
    if (nullable)
        buffer_put_slice(out, buffer_slice(&default_value));
    Dictionary dictionary = {.count = nullable};
    grow(&dictionary);
    key_of(&dictionary, buffer_slice(&default_value), out);

    size_t *keys = reallocate(NULL, rows * sizeof *keys);
    Cursor at = values.data;
    for (size_t row = 0; row < rows; row++)
        keys[row] =
            nullable && cursor_byte(&at) ? 0 : key_of(&dictionary, value_take(&at, entry), out);

    size_t last = dictionary.count - 1;
    unsigned width_log = (last > UINT8_MAX) + (last > UINT16_MAX) + (last > UINT32_MAX);
    uint64_t flags_and_count[] = {HAS_ENTRIES | REPLACES_ENTRIES | width_log, dictionary.count};
    memcpy(out->data + header, flags_and_count, sizeof flags_and_count);
    put_keys(out, keys, rows, (size_t)1 << width_log);
    free(keys);
    free(dictionary.slots);
    buffer_free(&default_value);
}

const Family DICTIONARY_FAMILY = {read_prefix, read_data, take, skip, write_column};
