#include "unit.h"

#include "chudf/types/layout.h"
#include "chudf/types/parse.h"

static const Type *type_of(const char *name) {
    const Type *type = NULL;
    assert_ok(type_parse(slice_of(name), &type));
    return type;
}

static Status check(const char *type, Slice value) {
    Reader reader = reader_from_memory(value);
    TRY(value_check(&reader, type_of(type)));
    assert_int_equal(reader_available(&reader), 0);
    return OK;
}

#define expect_refusal(type, value, fragment)                                                      \
    assert_fails(check(type, BYTES(value)), FAIL_INPUT, fragment)

TEST(bad_structure_is_named) {
    expect_refusal("Nullable(UInt8)", "\2", "NULL flag is 2");
    expect_refusal("Variant(UInt8, String)", "\2", "has no member 2");
    expect_refusal("QBit(Float32, 4)", "\3", "3 elements for QBit");
    expect_refusal("Dynamic", "\x7F", "unknown type code 0x7f");
    expect_refusal("JSON", "\1\1k\x25", "AggregateFunction");
}

TEST(lengths_past_the_limit_are_refused_without_their_bytes) {
    expect_refusal("String", "\x81\x80\x80\x80\4", "limit of 1 GiB");
    expect_refusal("String", "\x80\x80\x80\x80\4", "input ends");
    expect_refusal("Array(String)", "\1\x81\x80\x80\x80\4", "limit of 1 GiB");
    expect_refusal("Array(UInt64)", "\x81\x80\x80\x40", "limit of 1 GiB");
    expect_refusal("Array(UInt256)", "\x80\x80\x80\x80\x80\x80\x80\x80\x80\1", "limit of 1 GiB");
}

TEST(empty_elements_add_up_within_a_value) {
    assert_ok(check("Array(Tuple())", BYTES("\x80\x80\x80\x08")));
    expect_refusal("Array(Tuple())", "\x81\x80\x80\x08", "2^24");
    expect_refusal("Array(Array(Tuple()))", "\2\x80\x80\x80\x08\1", "2^24");
}

static Status check_nested_arrays(int depth) {
    Buffer value = {0};
    for (int i = 0; i < depth; i++)
        buffer_put_slice(&value, BYTES("\x1E\x2B\x20\1"));
    buffer_put_byte(&value, 0);
    Status status = check("Dynamic", buffer_slice(&value));
    buffer_free(&value);
    return status;
}

TEST(nesting_inside_dynamic_stops_at_the_limit) {
    assert_ok(check_nested_arrays(100));
    assert_fails(check_nested_arrays(101), FAIL_INPUT, "limit of 100");
    assert_fails(check_nested_arrays(100000), FAIL_INPUT, "limit of 100");
}

static void expect_default(const char *type, Slice expected, bool is_null) {
    Buffer value = {0};
    value_put_default(&value, type_of(type));
    assert_true(slice_equals(buffer_slice(&value), expected));
    assert_ok(check(type, expected));
    assert_int_equal(value_is_null(expected.data, type_of(type)), is_null);
    buffer_free(&value);
}

TEST(defaults_are_valid_values) {
    expect_default("UInt16", BYTES("\0\0"), false);
    expect_default("Enum8('b' = 5, 'a' = -1)", BYTES("\xFF"), false);
    expect_default("Tuple(String, Nullable(UInt8), Array(UInt8))", BYTES("\0\1\0"), false);
    expect_default("QBit(BFloat16, 2)", BYTES("\2\0\0\0\0"), false);
    expect_default("JSON(k UInt8)", BYTES("\1\1k\0"), false);
    expect_default("LowCardinality(Nullable(String))", BYTES("\1"), true);
    expect_default("Variant(UInt8)", BYTES("\xFF"), true);
    expect_default("Dynamic", BYTES("\0"), true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_structure_is_named),
        cmocka_unit_test(lengths_past_the_limit_are_refused_without_their_bytes),
        cmocka_unit_test(empty_elements_add_up_within_a_value),
        cmocka_unit_test(nesting_inside_dynamic_stops_at_the_limit),
        cmocka_unit_test(defaults_are_valid_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
