#include "unit.h"

#include "chudf/base/limits.h"
#include "chudf/types/literal.h"

static void outline(const Literal *literal, Buffer *out) {
    for (size_t i = 0; i < literal->nodes.size / sizeof(LiteralNode); i++) {
        const LiteralNode *node = literal_node(literal, i);
        buffer_printf(out, "%s%c", i ? " " : "", "NwsATM"[node->kind]);
        if (node->kind == LITERAL_WORD || node->kind == LITERAL_STRING)
            buffer_printf(out, "<%.*s>", SLICE_ARGS(literal_text(literal, node)));
        else if (node->kind != LITERAL_NULL)
            buffer_printf(out, "%zu", node->size);
        if (node->cast)
            buffer_printf(out, ":%s", node->cast->name);
    }
}

static void assert_outline(const char *text, const char *expected) {
    Literal literal = {0};
    Buffer found = {0};
    assert_ok(literal_parse(slice_of(text), &literal));
    outline(&literal, &found);
    assert_string_equal(buffer_text(&found), expected);
    buffer_free(&found);
    literal_free(&literal);
}

static Status parse(Slice text) {
    Literal literal = {0};
    Status status = literal_parse(text, &literal);
    literal_free(&literal);
    return status;
}

TEST(words_keep_their_digits) {
    assert_outline(" -1.50e+3 ", "w<-1.50e+3>");
    assert_outline("1--2", "w<1--2>");
    assert_outline("null", "N");
}

TEST(strings_are_unescaped) {
    assert_outline("'a b\\'c''\\x41\\t'", "s<a b'c'A\t>");
    assert_outline("['', \"x\"]", "A2 s<> s<x>");
}

TEST(containers) {
    assert_outline("[1, [], (2, 'a'), NULL,]", "A4 w<1> A0 T2 w<2> s<a> N");
    assert_outline("{'a':1, [2]:tuple()}", "M4 s<a> w<1> A1 w<2> T0");
    assert_outline("map(1, array(2))", "M2 w<1> A1 w<2>");
}

TEST(casts) {
    assert_outline("{1::bigint:'(' :: Enum8('(' = 1)}", "M2 w<1>:Int64 s<(>:Enum8('(' = 1)");
    assert_outline("[[]::Array(Array(UInt8)), 'x']", "A2 A0:Array(Array(UInt8)) s<x>");
}

TEST(mistakes_are_named) {
    assert_fails(parse(BYTES("")), FAIL_USAGE, "expected a value");
    assert_fails(parse(BYTES("[1 2]")), FAIL_USAGE, "expected ']'");
    assert_fails(parse(BYTES("[,]")), FAIL_USAGE, "expected a value");
    assert_fails(parse(BYTES("1 2")), FAIL_USAGE, "nothing more");
    assert_fails(parse(BYTES("'a")), FAIL_USAGE, "closing '");
    assert_fails(parse(BYTES("{1}")), FAIL_USAGE, "expected ':'");
    assert_fails(parse(BYTES("map(1)")), FAIL_USAGE, "a value for each key");
    assert_fails(parse(BYTES("now()")), FAIL_USAGE, "not a literal");
    assert_fails(parse(BYTES("1::")), FAIL_USAGE, "expected a type");
    assert_fails(parse(BYTES("1::Array(")), FAIL_USAGE, "expected ')'");
}

TEST(nesting_is_limited) {
    uint8_t text[2 * (MAX_NESTING + 1)];
    memset(text, '[', MAX_NESTING + 1);
    memset(text + MAX_NESTING + 1, ']', MAX_NESTING + 1);
    assert_ok(parse((Slice){text + 1, sizeof text - 2}));
    assert_fails(parse((Slice){text, sizeof text}), FAIL_USAGE, "nesting");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_keep_their_digits),
        cmocka_unit_test(strings_are_unescaped),
        cmocka_unit_test(containers),
        cmocka_unit_test(casts),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(nesting_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
