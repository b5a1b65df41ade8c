/* Bounds-checked reads, from memory or from a Source.
 *
 * Everything from `mark` on stays in memory, in one piece. A refill may move it, so a pointer
 * lasts only until the next read; a position counted from `mark` lasts until the next mark. */
#pragma once

#include "chudf/base/error.h"
#include "chudf/base/slice.h"

typedef struct Reader Reader;

typedef struct Source {
    /* Optional. Runs before each read, while the Reader is consistent. */
    Status (*wait)(struct Source *self, Reader *reader);
    /* Blocks for at least one byte. Stores a size of 0 at the end of input. */
    Status (*read)(struct Source *self, uint8_t *into, size_t capacity, size_t *size);
} Source;

struct Reader {
    const uint8_t *at;
    const uint8_t *end;
    const uint8_t *mark;
    const uint8_t *base;
    uint64_t base_offset; /* The position of `base` in the whole input. */
    Source *source;
    uint8_t *memory; /* Owned; equal to `base` once a Source has been read. */
    size_t capacity;
    size_t read_ahead; /* A read takes at most this many bytes more than were asked for. */
    bool ended;        /* A read has run into the end of input. */
};

Reader reader_from_memory(Slice bytes);
/* For bytes that were validated before, so that the reader need not know where they end. */
Reader reader_from_validated(const uint8_t *start);
Reader reader_from_source(Source *source);
void reader_free(Reader *reader);

/* Memory grows with the bytes that arrive, never with `size`. */
MUST_USE Status reader_fill(Reader *reader, size_t size);

/* Blocks until there is a byte to read or the input ends. */
MUST_USE Status reader_has_more(Reader *reader, bool *more);

/* Moves the unread bytes so that the one at `offset` is 16-byte aligned. Refills keep that. */
void reader_align(Reader *reader, size_t offset);

/* Gives the caller the memory behind all that was read so far, to free later. */
void *reader_detach(Reader *reader);

/* Frees the memory if no byte in it is needed. */
void reader_trim(Reader *reader);

MUST_USE Status reader_long_leb128(Reader *reader, uint64_t *value);

static inline size_t reader_available(const Reader *reader) {
    return (size_t)(reader->end - reader->at);
}

static inline void reader_mark(Reader *reader) { reader->mark = reader->at; }

static inline size_t reader_since_mark(const Reader *reader) {
    return (size_t)(reader->at - reader->mark);
}

static inline uint64_t reader_offset(const Reader *reader) {
    return reader->base_offset + (uint64_t)(reader->at - reader->base);
}

static inline MUST_USE Status reader_need(Reader *reader, size_t size) {
    return LIKELY(reader_available(reader) >= size) ? OK : reader_fill(reader, size);
}

static inline MUST_USE Status reader_skip(Reader *reader, size_t size) {
    TRY(reader_need(reader, size));
    reader->at += size;
    return OK;
}

static inline MUST_USE Status reader_byte(Reader *reader, uint8_t *byte) {
    TRY(reader_need(reader, 1));
    *byte = *reader->at++;
    return OK;
}

/* A little-endian integer of 1, 2, 4 or 8 bytes. */
static inline MUST_USE Status reader_integer(Reader *reader, size_t width, uint64_t *value) {
    TRY(reader_skip(reader, width));
    *value = load_unsigned(reader->at - width, width);
    return OK;
}

static inline MUST_USE Status reader_leb128(Reader *reader, uint64_t *value) {
    if (LIKELY(reader->at < reader->end && *reader->at < 0x80)) {
        *value = *reader->at++;
        return OK;
    }
    return reader_long_leb128(reader, value);
}

MUST_USE Status reader_long_string(Reader *reader, Slice *text);

/* A wire string of at most MAX_VALUE_BYTES. */
static inline MUST_USE Status reader_string(Reader *reader, Slice *text) {
    if (LIKELY(reader->at < reader->end)) {
        size_t size = *reader->at;
        if (LIKELY(size < 0x80 && size < reader_available(reader))) {
            *text = (Slice){reader->at + 1, size};
            reader->at += size + 1;
            return OK;
        }
    }
    return reader_long_string(reader, text);
}
