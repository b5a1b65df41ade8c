#include "unit.h"

#include "chudf/base/buffer.h"
#include "chudf/base/limits.h"
#include "chudf/types/signature.h"

static Status parse(Slice text) {
    YqlType callable;
    Status status = signature_parse(text, &callable);
    signature_free(&callable);
    return status;
}

/* Parses a signature that returns `yql`, and appends its ClickHouse type to `name`. */
static Status parse_result(const char *yql, Buffer *name) {
    Buffer text = {0};
    YqlType callable;
    buffer_printf(&text, "Callable<()->%s>", yql);
    Status status = signature_parse(buffer_slice(&text), &callable);
    if (status == OK && name)
        buffer_put_text(name, callable.children[0].type->name);
    signature_free(&callable);
    buffer_free(&text);
    return status;
}

static void assert_type(const char *yql, const char *clickhouse) {
    Buffer name = {0};
    assert_ok(parse_result(yql, &name));
    assert_string_equal(buffer_text(&name), clickhouse);
    buffer_free(&name);
}

#define assert_refused(yql, fragment) assert_fails(parse_result(yql, NULL), FAIL_USAGE, fragment)

TEST(scalars) {
    assert_type("Tuple<Bool,Uint8,Int64,Float,Double>",
                "Tuple(Bool, UInt8, Int64, Float32, Float64)");
    assert_type("Tuple<Yson,Utf8,JsonDocument,Uuid>", "Tuple(String, String, String, UUID)");
    assert_type("Tuple<Date,Datetime,Timestamp,Interval>",
                "Tuple(Date, DateTime, DateTime64(6), Int64)");
    assert_type("Decimal(22, 9)", "Decimal(22, 9)");
    assert_type("Enum<b,'a'>", "Enum8('a' = 0, 'b' = 1)");
    assert_type("Void", "Nullable(Nothing)");
}

TEST(containers) {
    assert_type("STRUCT<b:list<UInt8>,B:decimal(3,1)>", "Tuple(B Decimal(3, 1), b Array(UInt8))");
    assert_type("List<Dict<String,Set<Int8>>>", "Array(Map(String, Array(Int8)))");
    assert_type("Dict<Int8,Void>", "Array(Int8)");
    assert_type("Tuple<EmptyList,EmptyDict,>", "Tuple(Array(Nothing), Map(Nothing, Nothing))");
    assert_type("Struct<b:Int8,'a b':Utf8?,Z:Bool>",
                "Tuple(Z Bool, `a b` Nullable(String), b Int8)");
    assert_type("Variant<Int8,Int8>", "Tuple(Nullable(Int8), Nullable(Int8))");
    assert_type("Variant<b:Int8,a:List<Int8>>", "Tuple(a Variant(Array(Int8)), b Nullable(Int8))");
}

TEST(optionals_keep_every_level) {
    assert_type("Optional<Int8>", "Nullable(Int8)");
    assert_type("List<Int8>?", "Variant(Array(Int8))");
    assert_type("Tuple<Int8>?", "Variant(Tuple(Int8))");
    assert_type("Optional<Int8?>", "Variant(Tuple(Nullable(Int8)))");
    assert_type("Optional<Int8?>?", "Variant(Tuple(Variant(Tuple(Nullable(Int8)))))");
}

TEST(arguments_keep_their_order_and_names) {
    YqlType callable;
    assert_ok(signature_parse(BYTES("\r\n Callable< (z : Utf8?, Int32, [a:Bool?]) -> Json >\n"),
                              &callable));
    assert_int_equal(callable.child_count, 4);
    assert_string_equal(callable.children[0].name, "z");
    assert_string_equal(callable.children[0].family, "Optional");
    assert_string_equal(callable.children[0].children[0].family, "Utf8");
    assert_null(callable.children[1].name);
    assert_string_equal(callable.children[2].name, "a");
    assert_string_equal(callable.children[3].family, "Json");
    signature_free(&callable);
}

TEST(mistakes_are_named) {
    assert_fails(parse(BYTES("")), FAIL_USAGE, "expected Callable<");
    assert_fails(parse(BYTES("Callable<(Int8)>")), FAIL_USAGE, "expected '->'");
    assert_fails(parse(BYTES("Callable<(Int8 Int8)->Int8>")), FAIL_USAGE, "expected ')'");
    assert_fails(parse(BYTES("Callable<()->Int8>>")), FAIL_USAGE, "nothing more");
    assert_fails(parse(BYTES("Callable<(Int8{Flags:AutoMap})->Int8>")), FAIL_USAGE, "on_null");
    assert_refused("Uint33", "did you mean Uint32?");
    assert_refused("TzDate", "TzDate has no counterpart");
    assert_refused("Decimal(36,2)", "from 1 to 35");
    assert_refused("Decimal(3,4)", "from 0 to 3");
    assert_refused("List<Int8,Int8>", "takes 1 type, not 2");
    assert_refused("Tuple<a:Int8>", "have no names");
    assert_refused("Struct<Int8>", "has a name");
    assert_refused("Struct<a:Int8,a:Int8>", "used twice");
    assert_refused("Struct<'':Int8>", "cannot be empty");
    assert_refused("Variant<>", "needs a member");
    assert_refused("Variant<a:Int8,Int8>", "or none has");
    assert_refused("Dict<Int8?,Int8>", "the key of a Map");
}

static Status parse_nested(const char *opener, const char *closer, int levels) {
    Buffer text = {0};
    for (int i = 0; i < levels; i++)
        buffer_put_text(&text, opener);
    buffer_put_text(&text, "Int8");
    for (int i = 0; i < levels; i++)
        buffer_put_text(&text, closer);
    Status status = parse_result(buffer_text(&text), NULL);
    buffer_free(&text);
    return status;
}

TEST(nesting_is_limited) {
    assert_ok(parse_nested("List<", ">", MAX_NESTING));
    assert_fails(parse_nested("List<", ">", MAX_NESTING + 1), FAIL_USAGE, "100");
    assert_fails(parse_nested("List<", ">", 1000000), FAIL_USAGE, "100");
    assert_fails(parse_nested("", "?", 1000000), FAIL_USAGE, "100");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars),
        cmocka_unit_test(containers),
        cmocka_unit_test(optionals_keep_every_level),
        cmocka_unit_test(arguments_keep_their_order_and_names),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(nesting_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
