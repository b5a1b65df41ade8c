#include "unit.h"

#include "chudf/types/binary.h"
#include "chudf/types/parse.h"

/* Each spelling, then the name that ClickHouse 26.11 gives it. */
static const char *const SPELLINGS[][2] = {
    {"bigint", "Int64"},
    {"INT(11) UNSIGNED", "UInt32"},
    {"double  precision", "Float64"},
    {"VARCHAR(10)", "String"},
    {"BINARY(3)", "FixedString(3)"},
    {"Decimal", "Decimal(10, 0)"},
    {"Decimal(5)", "Decimal(5, 0)"},
    {"Decimal32(2)", "Decimal(9, 2)"},
    {"DateTime64", "DateTime64(3)"},
    {"DateTime(3,'UTC')", "DateTime64(3, 'UTC')"},
    {"DateTime(0,'UTC')", "DateTime('UTC')"},
    {"Time(3)", "Time64(3)"},
    {"Enum('a'=-3,'b','c')", "Enum8('a' = -3, 'b' = -2, 'c' = -1)"},
    {"Enum('a'=300)", "Enum16('a' = 300)"},
    {"Enum8('a''b'=+1)", "Enum8('a\\'b' = 1)"},
    {"Tuple(Int8,)", "Tuple(Int8)"},
    {"Tuple(date Date,\r\n  text TEXT)", "Tuple(date Date, text String)"},
    {"Nested(a Int8,`b c` String)", "Nested(a Int8, `b c` String)"},
    {"Variant(String,Int8,String,Nothing)", "Variant(Int8, String)"},
    {"Dynamic(max_types=32)", "Dynamic"},
    {"Array(/* c */ Int8)", "Array(Int8)"},
    {"QBit(Float32,16,8)", "QBit(Float32, 16, 8)"},
    {"Map(LowCardinality(String),Geometry)", "Map(LowCardinality(String), Geometry)"},
    {"SimpleAggregateFunction(groupUniqArrayArray(3),Array(Int8))",
     "SimpleAggregateFunction(groupUniqArrayArray(3), Array(Int8))"},
    {"JSON(max_dynamic_paths=10,max_dynamic_types=3,b.c Int8,a String,SKIP z.w,SKIP REGEXP 'a\\d')",
     "JSON(max_dynamic_types=3, max_dynamic_paths=10, a String, `b.c` Int8, SKIP `z.w`, "
     "SKIP REGEXP 'a\\\\d')"},
};

TEST(spellings_get_the_engines_names) {
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        const Type *type;
        assert_ok(type_parse(slice_of(SPELLINGS[i][0]), &type));
        assert_string_equal(type->name, SPELLINGS[i][1]);
    }
}

TEST(the_binary_encoding_names_the_same_type) {
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        const Type *type, *decoded;
        assert_ok(type_parse(slice_of(SPELLINGS[i][0]), &type));
        Reader reader = reader_from_memory(type->encoding);
        assert_ok(type_read_binary(&reader, &decoded));
        assert_ptr_equal(decoded, type);
        assert_int_equal(reader_available(&reader), 0);
    }
}

TEST(mistakes_are_named) {
    static const char *const MISTAKES[][2] = {
        {"string", "did you mean String?"},
        {"Array(UInt8", "expected ')'"},
        {"Array", "Array needs parameters"},
        {"Nullable(Array(Int8))", "does not allow Array(Int8) inside Nullable"},
        {"Decimal(77, 0)", "from 1 to 76"},
        {"Enum8('a' = 1, 'b' = 1)", "number 1 twice"},
        {"Enum8('a' = 128)", "128 does not fit Enum8"},
        {"Tuple(a Int8, Int8)", "every element"},
        {"AggregateFunction(sum, Int8)", "CAST(state AS String)"},
        {"UInt8 UInt8", "nothing more"},
    };
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++) {
        const Type *type;
        assert_fails(type_parse(slice_of(MISTAKES[i][0]), &type), FAIL_USAGE, MISTAKES[i][1]);
    }
}

static Status parse_nested_arrays(int depth) {
    Buffer text = {0};
    for (int i = 0; i < depth; i++)
        buffer_put_text(&text, "Array(");
    buffer_put_text(&text, "UInt8");
    for (int i = 0; i < depth; i++)
        buffer_put_text(&text, ")");
    const Type *type;
    Status status = type_parse(buffer_slice(&text), &type);
    buffer_free(&text);
    return status;
}

TEST(nesting_stops_at_the_limit) {
    assert_ok(parse_nested_arrays(100));
    assert_fails(parse_nested_arrays(101), FAIL_USAGE, "limit of 100");
    assert_fails(parse_nested_arrays(1000000), FAIL_USAGE, "limit of 100");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_get_the_engines_names),
        cmocka_unit_test(the_binary_encoding_names_the_same_type),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(nesting_stops_at_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
