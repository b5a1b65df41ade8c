/* The engine is the oracle for values, in tests/e2e. These cover how input may arrive. */
#include "unit.h"

#include "text_rows.h"

#include "chudf/types/parse.h"

static TextCase case_of(const char *format, const char *columns) {
    TextCase test = {0};
    assert_ok(format_parse(format, &test.format));
    assert_ok(type_parse_fields(slice_of(columns), &test.fields));
    return test;
}

/* `problem` is NULL, or a part of the error that follows the rows. */
static void check(TextCase test, const char *text, Slice expected, const char *problem) {
    for (size_t piece = 1; piece <= strlen(text); piece++) {
        Buffer rows = {0};
        size_t count;
        if (problem)
            assert_fails(read_text_rows(&test, slice_of(text), piece, &rows, &count), FAIL_INPUT,
                         problem);
        else
            assert_ok(read_text_rows(&test, slice_of(text), piece, &rows, &count));
        assert_int_equal(rows.size, expected.size);
        assert_memory_equal(buffer_slice(&rows).data, expected.data, expected.size);
        buffer_free(&rows);
    }
    field_list_free(&test.fields);
}

static TextCase people(const char *format) { return case_of(format, "n UInt8, s String"); }

static TextCase chunked(TextCase test) {
    test.chunk_header = true;
    return test;
}

#define BOM "\xEF\xBB\xBF"

TEST(pieces_of_any_size) {
    Slice rows = BYTES("\1\2é\2\2\t\"\3\1c");
    check(chunked(people("TSV")), BOM "2\r\n1\té\r\n\r\n2\t\\t\"\n1\n3\tc", rows, NULL);
    check(people("CSV"), BOM "\"1\",é\r\n,\n2, \"\t\"\"\" \n3,\"c\"\r\n", rows, NULL);
    check(people("JSONEachRow"),
          "{\"n\":1,\"s\":\"é\"}\n{\"n\": 2, \"s\": \"\\t\\\"\"}\r\n{\"s\":\"c\",\"n\":\"3\"},",
          rows, NULL);
    check(chunked(people("JSONCompactEachRowWithNames")),
          "2\n[\"n\",\"s\"]\n[1,\"é\"]\n[2, \"\\t\\\"\"]\n1\n[\"s\",\"n\"]\n[\"c\",3]\n", rows,
          NULL);
    check(people("CSV"), "1,\"\n\"\n2,\"a\r\n,\"\"\n\"\n", BYTES("\1\1\n\2\6a\r\n,\"\n"), NULL);
}

TEST(a_row_that_leaves_the_fast_path_midway) {
    check(case_of("TSV", "a Array(UInt8), b Nullable(Int8), c Int8"),
          "[1]\t1\t1\n[2,3]\t\\N\t-128\n[4,5]\t6\t 7\n[8]\t9\t128\n",
          BYTES("\1\1\0\1\1\2\2\3\1\x80\2\4\5\0\6\7"), "argument c: '128' is not an Int8");
    check(case_of("JSONCompactEachRow", "a UInt8"), "[1]\n[2]\n[03]\n", BYTES("\1\2"),
          "invalid JSON: Expecting ',' delimiter at character 3");
    check(case_of("JSONEachRow", "a UInt8"), "{\"a\":1}\n{\"a\":\n2}\n", BYTES("\1"),
          "invalid JSON");
}

TEST(a_chunk_ends_where_it_says) {
    check(chunked(case_of("TSV", "a UInt8")), "3\n1\n2\n3\n0\n2\n4\n", BYTES("\1\2\3\4"),
          "input ends 1 rows short");
    check(chunked(case_of("TSVWithNames", "a UInt8")), "a\n", BYTES(""), NULL);
}

TEST(names_in_any_letter_case) {
    check(case_of("CSVWithNames", "`имя` String, n UInt8"), "N,ИМЯ\n1,a\n", BYTES("\1a\1"), NULL);
    check(case_of("CSVWithNames", "a UInt8, A UInt8"), "A,a\n1,2\n", BYTES("\2\1"), NULL);
    check(people("CSVWithNames"), "n,s,s\n1,a,b\n", BYTES(""), "it names n, s, s");
    check(people("RawWithNames"), "n\ts\r\n1\ta\r\n2\tb\r\n", BYTES("\1\1a\2\1b"), NULL);
}

TEST(a_column_of_clickhouse_may_be_named_by_a_number) {
    TextCase test = case_of("TSVWithNamesAndTypes", "a UInt8");
    test.is_from_clickhouse = true;
    check(test, "1\nUInt8\n1\n", BYTES("\1"), NULL);
}

TEST(the_rows_before_one_without_text_are_written) {
    TextCase test = people("RawWithNames");
    Buffer text = {0};
    assert_fails(write_text_rows(&test, (Cursor) "\1\1a\2\1\t\3\1c", 3, &text), FAIL_FUNCTION,
                 "result: TabSeparatedRaw cannot hold a tab");
    assert_int_equal(last_error()->first_row, 2);
    assert_string_equal(buffer_text(&text), "n\ts\n1\ta\n");
    buffer_free(&text);
    field_list_free(&test.fields);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_of_any_size),
        cmocka_unit_test(a_row_that_leaves_the_fast_path_midway),
        cmocka_unit_test(a_chunk_ends_where_it_says),
        cmocka_unit_test(names_in_any_letter_case),
        cmocka_unit_test(a_column_of_clickhouse_may_be_named_by_a_number),
        cmocka_unit_test(the_rows_before_one_without_text_are_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
