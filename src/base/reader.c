#include "chudf/base/reader.h"

#include "chudf/base/limits.h"
#include "chudf/base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

/* The usual `read_ahead` keeps rows in the CPU's cache beside Python's objects, and keeps what
 * reader_align and reader_detach move small. */
enum { READ_AHEAD = 64 * 1024, ALIGNMENT = 16 };

/* Left unused at the start of the memory. A large allocation starts 16 bytes into a page and a
 * pipe's data starts with one, and AMD processors copy several times slower between such near
 * offsets. */
enum { LEAD = 16 * ALIGNMENT };

Reader reader_from_memory(Slice bytes) {
    const uint8_t *start = bytes.data ? bytes.data : (const uint8_t *)"";
    return (Reader){.at = start, .end = start + bytes.size, .mark = start, .base = start};
}

Reader reader_from_validated(const uint8_t *start) {
    return reader_from_memory((Slice){start, MAX_VALUE_BYTES * 2});
}

Reader reader_from_source(Source *source) {
    Reader reader = reader_from_memory((Slice){0});
    reader.source = source;
    reader.read_ahead = READ_AHEAD;
    return reader;
}

void reader_free(Reader *reader) {
    free(reader->memory);
    *reader = reader_from_source(reader->source);
}

/* Drops the bytes before the mark and makes room for `extra` more, keeping the alignment. */
static void make_room(Reader *reader, size_t extra) {
    size_t before_mark = (size_t)(reader->mark - reader->base);
    size_t kept = (size_t)(reader->end - reader->mark);
    size_t start = kept && before_mark < LEAD ? before_mark : LEAD + before_mark % ALIGNMENT;
    size_t position = reader_since_mark(reader);
    if (kept && before_mark > start)
        memmove(reader->memory + start, reader->mark, kept);
    size_t needed = start + kept + extra;
    if (needed > reader->capacity) {
        reader->capacity = needed + needed / 2;
        reader->memory = reallocate(reader->memory, reader->capacity);
    }
    reader->base_offset += before_mark - start;
    reader->base = reader->memory;
    reader->mark = reader->memory + start;
    reader->at = reader->mark + position;
    reader->end = reader->mark + kept;
}

static Status read_once(Reader *reader, size_t missing) {
    Source *source = reader->source;
    size_t size = 0;
    if (source && !reader->ended) {
        if (source->wait)
            TRY(source->wait(source, reader));
        make_room(reader, reader->read_ahead);
        size_t used = (size_t)(reader->end - reader->base);
        size_t room = reader->capacity - used;
        if (room - reader->read_ahead > missing)
            room = missing + reader->read_ahead;
        TRY(source->read(source, reader->memory + used, room, &size));
    }
    reader->end += size;
    reader->ended = size == 0;
    return OK;
}

Status reader_fill(Reader *reader, size_t size) {
    while (reader_available(reader) < size) {
        TRY(read_once(reader, size - reader_available(reader)));
        if (reader->ended)
            return FAIL_AS(ERROR_INPUT_RAN_OUT, FAIL_INPUT, "input ends");
    }
    return OK;
}

Status reader_has_more(Reader *reader, bool *more) {
    if (reader->at == reader->end)
        TRY(read_once(reader, 1));
    *more = reader->at < reader->end;
    return OK;
}

void reader_align(Reader *reader, size_t offset) {
    size_t gap = (0 - ((size_t)(reader->at - reader->base) + offset)) % ALIGNMENT;
    if (!reader->memory || gap == 0 || reader_available(reader) > (size_t)2 * READ_AHEAD)
        return;
    make_room(reader, gap);
    uint8_t *ahead = reader->memory + (reader->at - reader->base);
    memmove(ahead + gap, ahead, reader_available(reader));
    reader->at += gap;
    reader->end += gap;
    reader->base_offset -= gap;
}

void *reader_detach(Reader *reader) {
    void *detached = reader->memory;
    Slice ahead = {reader->at, reader_available(reader)};
    reader->base_offset = reader_offset(reader);
    reader->memory = (uint8_t *)slice_copy(ahead);
    reader->capacity = ahead.size;
    reader->base = reader->mark = reader->at = reader->memory;
    reader->end = reader->memory + ahead.size;
    return detached;
}

void reader_trim(Reader *reader) {
    if (reader->mark == reader->end)
        free(reader_detach(reader));
}

Status reader_long_leb128(Reader *reader, uint64_t *value) {
    *value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte;
        TRY(reader_byte(reader, &byte));
        if (shift == 63 && byte > 1)
            return FAIL(FAIL_INPUT, "a LEB128 number is longer than 64 bits");
        *value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return OK;
    }
}

Status reader_long_string(Reader *reader, Slice *text) {
    uint64_t size;
    TRY(reader_leb128(reader, &size));
    if (size > MAX_VALUE_BYTES)
        return FAIL(FAIL_INPUT, "a length of %" PRIu64 " bytes is over the limit of 1 GiB", size);
    TRY(reader_skip(reader, size));
    *text = (Slice){reader->at - size, size};
    return OK;
}
