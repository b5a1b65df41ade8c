#include "pieces.h"
#include "unit.h"

#include "chudf/base/cursor.h"
#include "chudf/base/scanner.h"
#include "chudf/base/suggest.h"
#include "chudf/base/table.h"

#include <stdlib.h>

TEST(leb128_has_seven_bits_in_a_byte) {
    for (unsigned bits = 1; bits <= 64; bits++) {
        uint64_t value = UINT64_MAX >> (64 - bits), read = 0;
        Buffer bytes = {0};
        buffer_put_leb128(&bytes, value);
        assert_int_equal(bytes.size, (bits + 6) / 7);
        Reader reader = reader_from_memory(buffer_slice(&bytes));
        assert_ok(reader_leb128(&reader, &read));
        assert_int_equal(read, value);
        Cursor at = bytes.data;
        assert_int_equal(cursor_leb128(&at), value);
        buffer_free(&bytes);
    }
}

static Status read_leb128(Slice bytes) {
    Reader reader = reader_from_memory(bytes);
    uint64_t value;
    return reader_leb128(&reader, &value);
}

TEST(a_bad_leb128_is_refused) {
    assert_fails(read_leb128(BYTES("\x80")), FAIL_INPUT, "input ends");
    assert_fails(read_leb128(BYTES("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\2")), FAIL_INPUT,
                 "64 bits");
    assert_fails(read_leb128(BYTES("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\0")), FAIL_INPUT,
                 "64");
}

TEST(a_buffer_keeps_its_content_as_it_grows) {
    Buffer buffer = {0};
    buffer_printf(&buffer, "%s%300d", "ab", 7);
    buffer_insert_leb128(&buffer, 1, 300);
    assert_int_equal(buffer.size, 304);
    assert_memory_equal(buffer.data, "a\xAC\2b ", 5);
    assert_string_equal(buffer_text(&buffer) + 302, " 7");
    buffer_put_zeros(&buffer, 1 << 20);
    buffer_trim(&buffer);
    assert_int_equal(buffer.size, 304 + (1 << 20));
    buffer.size = 0;
    buffer_trim(&buffer);
    assert_int_equal(buffer.capacity, 0);
}

static Buffer counting(size_t count) {
    Buffer bytes = {0};
    for (size_t i = 0; i < count; i++)
        buffer_put_integer(&bytes, i, 4);
    return bytes;
}

TEST(a_reader_keeps_all_from_its_mark_and_no_more) {
    enum { COUNT = 500000, KEPT = 1000 };
    Buffer bytes = counting(COUNT);
    Pieces pieces = pieces_of(buffer_slice(&bytes), 13);
    Reader reader = reader_from_source(&pieces.source);
    for (uint64_t i = 0, value = 0; i < COUNT; i++) {
        if (i % KEPT == 0)
            reader_mark(&reader);
        assert_ok(reader_integer(&reader, 4, &value));
        assert_int_equal(value, i);
        assert_int_equal(load_unsigned(reader.mark, 4), i - i % KEPT);
        assert_int_equal(reader_offset(&reader), 4 * (i + 1));
    }
    assert_true(reader.capacity < bytes.size / 4);
    bool more = true;
    assert_ok(reader_has_more(&reader, &more));
    assert_true(!more && reader.ended);
    reader_free(&reader);
    buffer_free(&bytes);
}

TEST(aligning_and_detaching_keep_the_place) {
    Buffer bytes = counting(100);
    Pieces pieces = pieces_of(buffer_slice(&bytes), 50);
    Reader reader = reader_from_source(&pieces.source);
    uint64_t value = 0;
    assert_ok(reader_skip(&reader, 4));
    reader_align(&reader, 0);
    assert_int_equal((uintptr_t)reader.at % 16, 0);
    assert_ok(reader_skip(&reader, 80));
    const uint8_t *kept = reader.at - 80;
    void *memory = reader_detach(&reader);
    assert_ok(reader_skip(&reader, 200));
    assert_ok(reader_integer(&reader, 4, &value));
    assert_int_equal(value, 71);
    assert_int_equal(reader_offset(&reader), 288);
    assert_memory_equal(kept, bytes.data + 4, 80);
    free(memory);
    reader_free(&reader);
    buffer_free(&bytes);
}

TEST(a_claimed_length_takes_no_memory) {
    Pieces pieces = pieces_of(BYTES("\x80\x80\x80\x80\4some"), 1);
    Reader reader = reader_from_source(&pieces.source);
    Slice text;
    assert_fails(reader_string(&reader, &text), FAIL_INPUT, "input ends");
    assert_true(reader.capacity < 1 << 20);
    reader_free(&reader);
}

TEST(the_scanner_skips_spaces_and_comments) {
    Scanner scanner = scanner_of(slice_of(" word /* c */ ( -- c\n -0x1F `a b` rest"));
    Buffer name = {0};
    int64_t number = 0;
    assert_true(slice_is(scanner_word(&scanner), "word"));
    assert_false(scanner_accept(&scanner, ")"));
    assert_ok(scanner_expect(&scanner, "("));
    assert_ok(scanner_integer(&scanner, -31, 0, &number));
    assert_int_equal(number, -31);
    assert_ok(scanner_identifier(&scanner, &name));
    assert_string_equal(buffer_text(&name), "a b");
    assert_fails(scanner_expect_end(&scanner), FAIL_USAGE, "at \"rest\"");
    buffer_free(&name);
}

TEST(the_scanner_refuses_numbers_out_of_range) {
    int64_t number;
    Scanner scanner = scanner_of(slice_of("256 9223372036854775808 12ab"));
    assert_fails(scanner_integer(&scanner, 0, 255, &number), FAIL_USAGE, "from 0 to 255");
    assert_fails(scanner_integer(&scanner, INT64_MIN, INT64_MAX, &number), FAIL_USAGE,
                 "808 is not");
    assert_fails(scanner_integer(&scanner, 0, 255, &number), FAIL_USAGE, "12ab is not");
}

TEST(quoting_keeps_every_byte) {
    Buffer content = {0}, quoted = {0}, again = {0};
    for (int byte = 0; byte < 256; byte++)
        buffer_put_byte(&content, (uint8_t)byte);
    put_quoted(&quoted, buffer_slice(&content), '\'');
    Scanner scanner = scanner_of(buffer_slice(&quoted));
    assert_ok(scanner_quoted(&scanner, &again));
    assert_true(slice_equals(buffer_slice(&again), buffer_slice(&content)));
    again.size = 0;
    scanner = scanner_of(slice_of("'it''s \\x41\\d' 'open"));
    assert_ok(scanner_quoted(&scanner, &again));
    assert_string_equal(buffer_text(&again), "it's A\\d");
    assert_fails(scanner_quoted(&scanner, &again), FAIL_USAGE, "closing '");
    buffer_free(&content);
    buffer_free(&quoted);
    buffer_free(&again);
}

TEST(a_table_finds_every_key_after_growing) {
    static const uint8_t zeros[500];
    static int values[COUNT_OF(zeros)];
    Table table = {0};
    assert_null(table_get(&table, BYTES("")));
    for (size_t i = 0; i < COUNT_OF(zeros); i++)
        table_put(&table, (Slice){zeros, i}, values);
    for (size_t i = 0; i < COUNT_OF(zeros); i++)
        table_put(&table, (Slice){zeros, i}, &values[i]);
    assert_int_equal(table.count, COUNT_OF(zeros));
    for (size_t i = 0; i < COUNT_OF(zeros); i++)
        assert_ptr_equal(table_get(&table, (Slice){zeros, i}), &values[i]);
    assert_null(table_get(&table, BYTES("\1")));
    table_free(&table, NULL);
}

TEST(only_near_names_are_suggested) {
    Suggestion suggestion = {0};
    suggestion_offer(&suggestion, slice_of("strng"), "DateTime");
    assert_null(suggestion.best);
    suggestion_offer(&suggestion, slice_of("strng"), "String");
    suggestion_offer(&suggestion, slice_of("strng"), "Ring");
    assert_string_equal(suggestion.best, "String");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leb128_has_seven_bits_in_a_byte),
        cmocka_unit_test(a_bad_leb128_is_refused),
        cmocka_unit_test(a_buffer_keeps_its_content_as_it_grows),
        cmocka_unit_test(a_reader_keeps_all_from_its_mark_and_no_more),
        cmocka_unit_test(aligning_and_detaching_keep_the_place),
        cmocka_unit_test(a_claimed_length_takes_no_memory),
        cmocka_unit_test(the_scanner_skips_spaces_and_comments),
        cmocka_unit_test(the_scanner_refuses_numbers_out_of_range),
        cmocka_unit_test(quoting_keeps_every_byte),
        cmocka_unit_test(a_table_finds_every_key_after_growing),
        cmocka_unit_test(only_near_names_are_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
