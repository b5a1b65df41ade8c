/* The inline reads and appends. test_fixtures.c holds views and builders to the engine's bytes. */
#include "unit.h"

#include "chudf/columns/builder.h"
#include "chudf/columns/column.h"
#include "chudf/types/parse.h"

static ColumnBuilder open_builder(const char *name) {
    const Type *type;
    ColumnBuilder builder;
    assert_ok(type_parse(slice_of(name), &type));
    builder_open(&builder, type);
    return builder;
}

TEST(a_native_column_is_read_where_it_lies) {
    /* [], ['a', NULL, 'bc'] */
    Slice native = BYTES("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"
                         "\0\7\0"
                         "\1a\0\2bc");
    Reader reader = reader_from_memory(native);
    const Type *type;
    Column *column;
    assert_ok(type_parse(slice_of("Array(Nullable(String))"), &type));
    assert_ok(column_read(&reader, type, 2, &column));
    column_start(column, native.data);
    ColumnView view = column_view(column);
    assert_int_equal(view_length(&view, 0), 0);
    assert_int_equal(view_start(&view, 1), 0);
    assert_int_equal(view_length(&view, 1), 3);
    assert_false(view_is_null(view.children, 0));
    assert_true(view_is_null(view.children, 1));
    Slice last = view_string(view.children->children, 2);
    assert_true(slice_is(last, "bc"));
    assert_ptr_equal(last.data, native.data + native.size - 2);
    column_free(column);
}

static void put_half_a_row(ColumnBuilder *tuple, uint16_t number, const char *text) {
    ColumnBuilder *element = tuple->children[1].children;
    builder_put_fixed(&tuple->children[0], &number, sizeof number);
    builder_put_null(element);
    builder_put_present(element);
    builder_put_string(element->children, slice_of(text));
}

TEST(half_a_row_is_cut_off) {
    ColumnBuilder tuple = open_builder("Tuple(UInt16, Array(LowCardinality(Nullable(String))))");
    for (uint16_t row = 0; row < 2; row++) {
        put_half_a_row(&tuple, 99, "lost");
        builder_cut(&tuple, row);
        put_half_a_row(&tuple, row + 1, "x");
        builder_end_array(&tuple.children[1]);
        builder_end_tuple(&tuple);
    }
    ColumnView view = builder_view(&tuple);
    Buffer scratch = {0};
    assert_true(slice_equals(view_values(&view, 0, 2, &scratch), BYTES("\1\0\2\1\0\1x"
                                                                       "\2\0\2\1\0\1x")));
    buffer_free(&scratch);
    builder_close(&tuple);
}

TEST(fixed_columns_take_turns_over_several_tiles) {
    enum { ROWS = 300, ROW_WIDTH = 15, FIRST = 7 };
    ColumnBuilder columns[] = {open_builder("UInt8"), open_builder("UInt64"), open_builder("Date"),
                               open_builder("Int32")};
    uint8_t bytes[ROWS * ROW_WIDTH];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(i % 251);
    Cursor at = bytes;
    builders_read_rows(columns, COUNT_OF(columns), &at, ROWS);
    assert_ptr_equal(at, bytes + sizeof bytes);
    ColumnView views[COUNT_OF(columns)];
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        views[i] = builder_view(&columns[i]);
    assert_memory_equal(view_fixed(&views[1], ROWS - 1), at - ROW_WIDTH + 1, 8);
    Buffer out = {0};
    views_write_rows(views, COUNT_OF(views), FIRST, ROWS - FIRST, &out);
    size_t skipped = (size_t)FIRST * ROW_WIDTH;
    assert_true(slice_equals(buffer_slice(&out), (Slice){bytes + skipped, sizeof bytes - skipped}));
    buffer_free(&out);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        builder_close(&columns[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_native_column_is_read_where_it_lies),
        cmocka_unit_test(half_a_row_is_cut_off),
        cmocka_unit_test(fixed_columns_take_turns_over_several_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
