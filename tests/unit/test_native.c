/* Blocks that no engine sends, and the limits. */
#include "pieces.h"
#include "unit.h"

#include "chudf/format/native.h"
#include "chudf/types/parse.h"

/* A little-endian UInt64 below 256. */
#define U64(byte) byte "\0\0\0\0\0\0\0"
#define DICTIONARY U64("\1") "\0\6\0\0\0\0\0\0"
/* Dynamic with no members, and one row in its shared variant. */
#define ONE_SHARED U64("\1") "\0\0" U64("\0") "\0"
#define NO_PATHS U64("\0") "\0\0"

static Buffer header(const char *type, uint64_t rows) {
    Buffer bytes = {0};
    buffer_put_leb128(&bytes, 1);
    buffer_put_leb128(&bytes, rows);
    buffer_put_string(&bytes, slice_of("x"));
    buffer_put_string(&bytes, slice_of(type));
    return bytes;
}

/* Frees `bytes`. `values` may be NULL. */
static Status read_block(Buffer bytes, Buffer *values) {
    Pieces pieces = pieces_of(buffer_slice(&bytes), 7);
    Reader reader = reader_from_source(&pieces.source);
    NativeBlock block = {0};
    Status status = native_block_read(&reader, false, &block);
    assert_true(reader.capacity < bytes.size * 2 + 200000);
    for (size_t row = 0; values && row < block.rows; row++)
        column_take_row(block.columns[0], values);
    native_block_free(&block);
    reader_free(&reader);
    buffer_free(&bytes);
    return status;
}

static Status read_column(const char *type, uint64_t rows, Slice data, Buffer *values) {
    Buffer bytes = header(type, rows);
    buffer_put_slice(&bytes, data);
    return read_block(bytes, values);
}

static Buffer copy_of(Slice bytes) {
    Buffer copy = {0};
    buffer_put_slice(&copy, bytes);
    return copy;
}

#define expect_refusal(type, rows, data, fragment)                                                 \
    assert_fails(read_column(type, rows, BYTES(data), NULL), FAIL_INPUT, fragment)

static void expect_values(const char *type, uint64_t rows, Slice data, Slice expected) {
    Buffer values = {0};
    assert_ok(read_column(type, rows, data, &values));
    assert_true(slice_equals(buffer_slice(&values), expected));
    buffer_free(&values);
}

TEST(bad_offsets_are_refused) {
    expect_refusal("Array(UInt8)", 2, U64("\2") U64("\1") "ab", "column x: an offset falls from 2");
    expect_refusal("Map(UInt8, UInt8)", 1, "\0\0\0\0\1\0\0\0", "limit of 1 GiB");
    expect_refusal("Array(Tuple())", 1, "\1\0\0\1\0\0\0\0", "limit of 2^24");
    expect_refusal("JSON", 2, NO_PATHS U64("\1") U64("\0"), "an offset falls");
}

TEST(claimed_lengths_take_no_memory) {
    expect_refusal("UInt64", 1ULL << 40, "abc", "input ends inside column x (UInt64)");
    expect_refusal("UInt64", 1ULL << 62, "abc", "cannot fit");
    expect_refusal("Nullable(Nothing)", UINT64_MAX, "abc", "input ends");
    expect_refusal("Array(UInt8)", 1, "\0\0\0\x20\0\0\0\0", "input ends");
    expect_refusal("LowCardinality(String)", 1, DICTIONARY "\0\0\0\0\0\1\0\0", "input ends");
    expect_refusal("JSON", 1, U64("\0") "\0\xFF\xFF\xFF\xFF\x7F", "input ends");
    assert_fails(read_block(copy_of(BYTES("\xFF\xFF\xFF\xFF\x7F\1")), NULL), FAIL_INPUT, "ends");
}

TEST(bad_dictionaries_are_refused) {
    const char *type = "LowCardinality(String)";
    expect_refusal(type, 1, DICTIONARY U64("\1") "\0" U64("\1") "\1", "key 1 is outside");
    expect_refusal(type, 1, DICTIONARY U64("\0") U64("\1") "\0", "key 0 is outside");
    expect_refusal(type, 2, DICTIONARY U64("\1") "\0" U64("\1") "\0", "1 keys for 2 rows");
    expect_refusal(type, 1, U64("\2"), "unknown version 2");
    expect_refusal(type, 1, U64("\1") "\0\7\0\0\0\0\0\0", "unknown flags");
    expect_refusal(type, 1, U64("\1") "\4\6\0\0\0\0\0\0", "unknown flags");
}

TEST(bad_discriminators_are_refused) {
    expect_refusal("Variant(UInt8, String)", 1, U64("\0") "\2", "has no member 2");
    expect_refusal("Variant(UInt8)", 1, U64("\1"), "mode 1");
    expect_refusal("Dynamic", 1, U64("\1") "\0\0" U64("\0") "\1", "has no member 1");
    expect_refusal("Dynamic", 1, U64("\1") "\0\xFF\1", "cannot have 255 types");
    expect_refusal("Dynamic", 1, U64("\1") "\1\1\7Dynamic", "does not allow Dynamic");
    expect_refusal("Dynamic", 1, U64("\1") "\1\1\4Nope", "Nope");
    expect_refusal("Dynamic", 1, U64("\x09"), "unknown version 9");
}

TEST(bad_shared_values_are_refused) {
    expect_values("Dynamic", 1, BYTES(ONE_SHARED "\2\1\7"), BYTES("\1\7"));
    expect_refusal("Dynamic", 1, ONE_SHARED "\1\1\7", "does not fill exactly");
    expect_refusal("Dynamic", 1, ONE_SHARED "\3\1\7\7", "does not fill exactly");
    expect_refusal("Dynamic", 1, ONE_SHARED "\0", "does not fill exactly");
    expect_refusal("Dynamic", 1, ONE_SHARED "\1\x7F", "unknown type code");
    expect_refusal("JSON", 1, NO_PATHS U64("\1") "\1k\1\4", "does not fill exactly");
    expect_refusal("JSON(k UInt8)", 1, NO_PATHS "\7" U64("\1") "\1k\2\1\7", "typed path k");
    expect_refusal("JSON(k UInt8)", 1, U64("\0") "\1\1\1k", "typed path k");
}

TEST(bad_headers_are_refused) {
    expect_refusal("Nope", 1, "", "column x: ");
    assert_fails(read_block(copy_of(BYTES("\0\5")), NULL), FAIL_INPUT, "no columns");
    /* What a server writes first for an HTTP client that names a protocol version. */
    assert_fails(read_block(copy_of(BYTES("\1\0\2\xFF\xFF\xFF\xFF\0\1\1\1x")), NULL), FAIL_INPUT,
                 "client_protocol_version");
    assert_fails(read_block(copy_of(BYTES("\1\1\1x\x15\1z")), NULL), FAIL_INPUT,
                 "output_format_native_encode_types_in_binary_format");
}

TEST(any_flag_but_zero_is_null) {
    expect_values("Nullable(UInt8)", 3, BYTES("\0\1\2\7\7\7"), BYTES("\0\7\1\1"));
}

TEST(the_second_versions_are_read) {
    expect_values("JSON", 1,
                  BYTES(U64("\2") "\1\1k" U64("\2") "\1\5UInt8" U64("\0") "\1\7" U64("\0")),
                  BYTES("\1\1k\1\7"));
}

TEST(an_empty_block_has_no_prefix) {
    expect_values("LowCardinality(String)", 0, BYTES(""), BYTES(""));
}

/* Rows of `count` keys each, all for one entry of 1 MiB. */
static Status read_repeats(size_t rows, size_t count) {
    Buffer bytes = header("Array(LowCardinality(String))", rows);
    buffer_put_integer(&bytes, 1, 8);
    for (size_t row = 1; row <= rows; row++)
        buffer_put_integer(&bytes, row * count, 8);
    buffer_put_integer(&bytes, 0x600, 8);
    buffer_put_integer(&bytes, 1, 8);
    buffer_put_leb128(&bytes, 1 << 20);
    buffer_put_zeros(&bytes, 1 << 20);
    buffer_put_integer(&bytes, rows * count, 8);
    buffer_put_zeros(&bytes, rows * count);
    return read_block(bytes, NULL);
}

TEST(the_size_limit_counts_a_value_after_expansion) {
    assert_ok(read_repeats(5, 1023));
    assert_fails(read_repeats(1, 1025), FAIL_INPUT, "limit of 1 GiB");
}

/* Two shared values that each hold 2^24 empty tuples. */
#define TWO_FULL "\0\0\7\x1E\x1F\0\x80\x80\x80\x08\7\x1E\x1F\0\x80\x80\x80\x08"

TEST(empty_elements_add_up_within_a_value) {
    assert_ok(read_column("Dynamic", 2, BYTES(U64("\1") "\0\0" U64("\0") TWO_FULL), NULL));
    expect_refusal("Array(Dynamic)", 1, U64("\1") "\0\0" U64("\0") U64("\2") TWO_FULL, "2^24");
}

TEST(nesting_in_prefixes_stops_at_the_limit) {
    Buffer bytes = header("Dynamic", 1);
    for (int i = 0; i < 100000; i++)
        buffer_put_slice(&bytes, BYTES(U64("\1") "\1\1\016Array(Dynamic)" U64("\0")));
    assert_fails(read_block(bytes, NULL), FAIL_INPUT, "limit of 100");
}

static Buffer write_block(const char *type_name, Slice values, size_t rows) {
    Field field = {"x", NULL};
    assert_ok(type_parse(slice_of(type_name), &field.type));
    Buffer bytes = {0};
    native_block_write(&bytes, &field, &values, 1, rows);
    return bytes;
}

/* Frees `values`, and returns the size of the block. */
static size_t round_trip(const char *type, Buffer values, size_t rows) {
    Buffer bytes = write_block(type, buffer_slice(&values), rows), again = {0};
    size_t size = bytes.size;
    assert_ok(read_block(bytes, &again));
    assert_true(slice_equals(buffer_slice(&again), buffer_slice(&values)));
    buffer_free(&again);
    buffer_free(&values);
    return size;
}

TEST(dictionaries_hold_each_value_once_with_the_narrowest_keys) {
    enum { ROWS = 140000, OVERHEAD = 59 };
    const size_t widths[][2] = {{1, 1}, {256, 1}, {257, 2}, {65536, 2}, {65537, 4}};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        Buffer values = {0};
        for (size_t row = 0; row < ROWS; row++)
            buffer_put_integer(&values, row % widths[i][0], 4);
        assert_int_equal(round_trip("LowCardinality(UInt32)", values, ROWS),
                         OVERHEAD + 2 + widths[i][0] * 4 + ROWS * widths[i][1]);
    }
}

TEST(rare_paths_keep_a_block_small) {
    enum { ROWS = 50000 };
    Buffer values = {0};
    for (size_t row = 0; row < ROWS; row++)
        buffer_printf(&values, "\1\5%05zu\1\7", row);
    assert_in_range(round_trip("JSON", values, ROWS), ROWS, ROWS * 20);
}

TEST(dynamic_members_hold_no_null) {
    Buffer values = {0};
    Slice nullable = BYTES("\x23\1\0\7\x23\1\1\x2A\1\1\0\6");
    assert_ok(read_block(write_block("Dynamic", nullable, 3), &values));
    assert_true(slice_equals(buffer_slice(&values), BYTES("\1\7\0\1\6")));
    buffer_free(&values);
}

TEST(a_missing_typed_path_gets_its_default) {
    Buffer values = {0};
    assert_ok(read_block(write_block("JSON(k UInt8)", BYTES("\0\1\1k\7\1\1z\0"), 3), &values));
    assert_true(slice_equals(buffer_slice(&values), BYTES("\1\1k\0\1\1k\7\1\1k\0")));
    buffer_free(&values);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_offsets_are_refused),
        cmocka_unit_test(claimed_lengths_take_no_memory),
        cmocka_unit_test(bad_dictionaries_are_refused),
        cmocka_unit_test(bad_discriminators_are_refused),
        cmocka_unit_test(bad_shared_values_are_refused),
        cmocka_unit_test(bad_headers_are_refused),
        cmocka_unit_test(any_flag_but_zero_is_null),
        cmocka_unit_test(the_second_versions_are_read),
        cmocka_unit_test(an_empty_block_has_no_prefix),
        cmocka_unit_test(the_size_limit_counts_a_value_after_expansion),
        cmocka_unit_test(empty_elements_add_up_within_a_value),
        cmocka_unit_test(nesting_in_prefixes_stops_at_the_limit),
        cmocka_unit_test(dictionaries_hold_each_value_once_with_the_narrowest_keys),
        cmocka_unit_test(rare_paths_keep_a_block_small),
        cmocka_unit_test(dynamic_members_hold_no_null),
        cmocka_unit_test(a_missing_typed_path_gets_its_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
