/* The input is a byte of options, a line of columns, and then text in one of FORMATS. */
#pragma once

#include "fuzz.h"

#include "../unit/text_rows.h"

/* A FixedString pads each value to its size, and so does a default. */
static inline bool is_small(const Type *type) {
    bool is_so = type->width <= 256 && type->dimension <= 256;
    for (size_t i = 0; is_so && i < type->child_count; i++)
        is_so = is_small(type_child(type, i));
    return is_so;
}

static inline void check_rows(const TextCase *test, Slice text) {
    Buffer whole = {0}, slow = {0}, written = {0};
    size_t count, slow_count;
    bool is_read = accepted(read_text_rows(test, text, SIZE_MAX, &whole, &count), FAIL_INPUT);
    /* The general path gives the same rows as the fast one. */
    bool is_read_slowly = accepted(read_text_rows(test, text, 1, &slow, &slow_count), FAIL_INPUT);
    /* A header that lacks its chunk header is known by there being nothing after it so far. */
    if (!test->chunk_header || !format_has_leading_header(test->format))
        REQUIRE(is_read == is_read_slowly && count == slow_count &&
                slice_equals(buffer_slice(&whole), buffer_slice(&slow)));
    Reader reader = reader_from_memory(buffer_slice(&whole));
    for (size_t i = 0; i < count * test->fields.count; i++)
        REQUIRE(value_check(&reader, test->fields.items[i % test->fields.count].type) == OK);
    accepted(write_text_rows(test, buffer_slice(&whole).data, count, &written), FAIL_FUNCTION);
    buffer_free(&whole);
    buffer_free(&slow);
    buffer_free(&written);
}

static inline void fuzz_formats(Slice input, const char *const *formats, size_t count) {
    const uint8_t *end = input.size > 1 ? memchr(input.data + 1, '\n', input.size - 1) : NULL;
    if (!end)
        return;
    unsigned options = *input.data;
    TextCase test = {.chunk_header = options & 0x80,
                     .is_file = options & 0x40,
                     .is_from_clickhouse = options & 0x20};
    REQUIRE(format_parse(formats[(options & 0x1F) % count], &test.format) == OK);
    bool is_usable = type_parse_fields(slice_between(input.data + 1, end), &test.fields) == OK;
    for (size_t i = 0; is_usable && i < test.fields.count; i++)
        is_usable = test.fields.items[i].name && is_small(test.fields.items[i].type);
    if (is_usable && test.fields.count > 0)
        check_rows(&test, slice_between(end + 1, slice_end(input)));
    field_list_free(&test.fields);
}
