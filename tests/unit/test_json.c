/* The problems and their positions are those of Python's json.loads. */
#include "unit.h"

#include "chudf/base/buffer.h"
#include "chudf/base/json.h"

static void walk(JsonScanner *json, Buffer *out) {
    JsonToken token = json_value(json);
    buffer_printf(out, "%c%.*s ", "?nftirsao"[token], SLICE_ARGS(json->text));
    for (size_t i = 0; token == JSON_ARRAY && json_next_element(json, i); i++)
        walk(json, out);
    for (size_t i = 0; token == JSON_OBJECT && json_next_member(json, i); i++) {
        buffer_printf(out, "k%.*s ", SLICE_ARGS(json->text));
        walk(json, out);
    }
}

static void check(const char *text, unsigned extensions, const char *expected) {
    JsonScanner json = json_scanner(slice_of(text), extensions);
    Buffer out = {0};
    walk(&json, &out);
    if (!json_finish(&json)) {
        out.size = 0;
        buffer_printf(&out, "%s %td", json.problem, (const char *)json.at - text);
    }
    assert_string_equal(buffer_text(&out), expected);
    buffer_free(&out);
}

TEST(tokens) {
    check(" {\"a\" :\t[1, -0,1.5e+3,2E2 ,\"x\\\"y\"],\r\n\"\":{},\"c\":[null,true,false,[]]} ",
          JSON_STRICT, "o{ ka a[ i1 i-0 r1.5e+3 r2E2 sx\\\"y k o{ kc a[ nnull ttrue ffalse a[ ");
    check("[NaN,Infinity,-Infinity]", JSON_NOT_FINITE, "a[ rNaN rInfinity r-Infinity ");
    check("\"a long string\twith a tab\"", JSON_RAW_CONTROLS, "sa long string\twith a tab ");
}

TEST(problems) {
    static const char *const CASES[][2] = {
        {"", "Expecting value 0"},
        {"[1,]", "Expecting value 3"},
        {"[,1]", "Expecting value 1"},
        {"NaN", "Expecting value 0"},
        {"-Infinity", "Expecting value 0"},
        {"-", "Expecting value 0"},
        {"+1", "Expecting value 0"},
        {"nul", "Expecting value 0"},
        {"01", "Extra data 1"},
        {"1.", "Extra data 1"},
        {"1e+", "Extra data 1"},
        {"[1 2]", "Expecting ',' delimiter 3"},
        {"[[1}]", "Expecting ',' delimiter 3"},
        {"{\"a\":1", "Expecting ',' delimiter 6"},
        {"{\"a\" 1}", "Expecting ':' delimiter 5"},
        {"{a:1}", "Expecting property name enclosed in double quotes 1"},
        {"[\"abc\\", "Unterminated string starting 1"},
        {"\"a\\q\"", "Invalid \\escape 2"},
        {"\"\\u12g4\"", "Invalid \\uXXXX escape 2"},
        {"\"a long string\twith a tab\"", "Invalid control character 14"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        check(CASES[i][0], JSON_STRICT, CASES[i][1]);
}

TEST(escapes) {
    uint8_t out[64];
    Slice expected = BYTES("a\"\\/\b\f\n\r\t\0é€😀 and more");
    const uint8_t *end = json_unescape(
        slice_of("a\\\"\\\\\\/\\b\\f\\n\\r\\t\\u0000\\u00e9\\u20AC\\ud83d\\ude00 and more"), out);
    assert_int_equal(end - out, expected.size);
    assert_memory_equal(out, expected.data, expected.size);
    assert_null(json_unescape(slice_of("\\ud83d"), out));
    assert_null(json_unescape(slice_of("\\ud83d\\u0041"), out));
    assert_null(json_unescape(slice_of("\\ude00\\ude00"), out));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tokens),
        cmocka_unit_test(problems),
        cmocka_unit_test(escapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
