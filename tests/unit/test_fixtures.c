/* The engine's own bytes for every type, from tests/fixtures. */
#include "pieces.h"
#include "unit.h"

#include "chudf/base/memory.h"
#include "chudf/columns/builder.h"
#include "chudf/format/native.h"
#include "chudf/types/layout.h"
#include "chudf/types/parse.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Fixture {
    char *stem;
    const Type *type; /* From the header of RowBinaryWithNamesAndTypes. */
    Buffer native;
    Buffer values;
    size_t rows;
} Fixture;

static Fixture fixtures[256];
static size_t fixture_count;

#define EACH_FIXTURE(f) for (const Fixture *(f) = fixtures; (f) < fixtures + fixture_count; (f)++)

static Buffer load(const char *stem, const char *suffix) {
    char *path = text_format("%s.%s", stem, suffix);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    Buffer bytes = {0};
    for (int byte; (byte = getc(file)) != EOF;)
        buffer_put_byte(&bytes, (uint8_t)byte);
    fclose(file);
    free(path);
    return bytes;
}

static Status count_values(Reader *reader, const Type *type, size_t *rows) {
    for (*rows = 0;; ++*rows) {
        bool more;
        reader_mark(reader);
        TRY(reader_has_more(reader, &more));
        if (!more)
            return OK;
        TRY(value_check(reader, type));
    }
}

static int load_fixtures(__attribute__((unused)) void **state) {
    glob_t found;
    assert_int_equal(glob("tests/fixtures/*.native", 0, NULL, &found), 0);
    assert_in_range(found.gl_pathc, 1, COUNT_OF(fixtures));
    for (; fixture_count < found.gl_pathc; fixture_count++) {
        Fixture *f = &fixtures[fixture_count];
        f->stem = text_copy(found.gl_pathv[fixture_count]);
        *strrchr(f->stem, '.') = '\0';
        f->native = load(f->stem, "native");
        f->values = load(f->stem, "rowbinary");
        Buffer typed = load(f->stem, "typed");
        Cursor at = buffer_slice(&typed).data + 1;
        cursor_string(&at);
        assert_ok(type_parse(cursor_string(&at), &f->type));
        buffer_free(&typed);
        at = buffer_slice(&f->native).data + 1;
        f->rows = cursor_leb128(&at);
    }
    globfree(&found);
    return 0;
}

static Buffer take_values(Slice native, size_t piece) {
    Pieces pieces = pieces_of(native, piece);
    Reader reader = reader_from_source(&pieces.source);
    NativeBlock block = {0};
    Buffer values = {0};
    assert_ok(native_block_read(&reader, true, &block));
    assert_int_equal(reader_offset(&reader), native.size);
    assert_string_equal(block.fields.items[0].name, "result");
    for (size_t row = 0; row < block.rows; row++)
        column_take_row(block.columns[0], &values);
    if (column_type_is_flat(block.fields.items[0].type))
        assert_true(slice_equals(column_flat_values(block.columns[0]), buffer_slice(&values)));
    if (block.fields.items[0].type->width)
        assert_int_equal((uintptr_t)column_flat_values(block.columns[0]).data % 16, 0);
    native_block_free(&block);
    reader_free(&reader);
    return values;
}

static Buffer write_block(const Fixture *f, Slice values) {
    Buffer native = {0};
    native_block_write(&native, &(Field){"result", f->type}, &values, 1, f->rows);
    return native;
}

static void expect_equal(const Fixture *f, const Buffer *found, const Buffer *expected) {
    if (!slice_equals(buffer_slice(found), buffer_slice(expected)))
        fail_msg("%s: the bytes differ", f->stem);
}

/* JSON's paths come in any order, and writing a block sorts them. */
static void expect_values(const Fixture *f, Buffer values) {
    if (strstr(f->type->name, "JSON")) {
        Buffer found = write_block(f, buffer_slice(&values));
        Buffer expected = write_block(f, buffer_slice(&f->values));
        assert_int_equal(values.size, f->values.size);
        expect_equal(f, &found, &expected);
        buffer_free(&found);
        buffer_free(&expected);
    } else {
        expect_equal(f, &values, &f->values);
    }
    buffer_free(&values);
}

TEST(native_becomes_the_engines_row_binary) {
    EACH_FIXTURE(f) {
        expect_values(f, take_values(buffer_slice(&f->native), SIZE_MAX));
        expect_values(f, take_values(buffer_slice(&f->native), 1));
    }
}

/* The engine is free to choose a dictionary's order and what to share, and it drops this zone. */
static bool has_one_encoding(const Type *type) {
    return !strstr(type->name, "LowCardinality") && !strstr(type->name, "Dynamic") &&
           !strstr(type->name, "JSON") && !strstr(type->name, "DateTime(");
}

TEST(row_binary_becomes_the_engines_native) {
    EACH_FIXTURE(f) {
        Buffer native = write_block(f, buffer_slice(&f->values));
        if (has_one_encoding(f->type))
            expect_equal(f, &native, &f->native);
        expect_values(f, take_values(buffer_slice(&native), SIZE_MAX));
        buffer_free(&native);
    }
}

static Buffer values_of(ColumnView view) {
    Buffer values = {0};
    views_write_rows(&view, 1, 0, view.rows, &values);
    return values;
}

static ColumnBuilder builder_of(const Fixture *f) {
    ColumnBuilder builder;
    builder_open(&builder, f->type);
    builders_read_rows(&builder, 1, &(Cursor){buffer_slice(&f->values).data}, f->rows);
    return builder;
}

TEST(the_view_of_a_native_column_holds_the_engines_row_binary) {
    EACH_FIXTURE(f) {
        Reader reader = reader_from_memory(buffer_slice(&f->native));
        NativeBlock block = {0};
        assert_ok(native_block_read(&reader, false, &block));
        ColumnView view = column_view(block.columns[0]);
        expect_values(f, values_of(view));

        Buffer singly = {0};
        ColumnBuilder copy;
        builder_open(&copy, f->type);
        for (size_t row = 0; row < view.rows; row++) {
            view_write_row(&view, row, &singly);
            builder_copy_rows(&copy, &view, row, 1);
        }
        expect_values(f, singly);
        expect_values(f, values_of(builder_view(&copy)));
        builder_close(&copy);
        native_block_free(&block);
    }
}

TEST(a_builder_of_row_binary_becomes_the_engines_native) {
    EACH_FIXTURE(f) {
        ColumnBuilder builder = builder_of(f);
        ColumnView view = builder_view(&builder);
        Buffer native = {0};
        buffer_put_leb128(&native, 1);
        buffer_put_leb128(&native, view.rows);
        buffer_put_string(&native, slice_of("result"));
        buffer_put_string(&native, slice_of(f->type->name));
        column_write_view(&native, f->type, &view);
        if (has_one_encoding(f->type))
            expect_equal(f, &native, &f->native);
        expect_values(f, take_values(buffer_slice(&native), SIZE_MAX));
        buffer_free(&native);
        builder_close(&builder);
    }
}

TEST(a_builder_is_cut_at_any_row_and_goes_on) {
    EACH_FIXTURE(f) {
        ColumnBuilder builder = builder_of(f);
        Cursor rest = buffer_slice(&f->values).data;
        for (size_t kept = 0; kept < f->rows; kept++, value_take(&rest, f->type)) {
            builder_put_default(&builder);
            builder_cut(&builder, kept);
            builder_trim(&builder);
            for (Cursor at = rest; builder.rows < f->rows;)
                builder_read_value(&builder, &at);
            expect_values(f, values_of(builder_view(&builder)));
        }
        builder_close(&builder);
    }
}

TEST(a_builders_default_is_the_types) {
    EACH_FIXTURE(f) {
        ColumnBuilder builder;
        builder_open(&builder, f->type);
        builder_put_default(&builder);
        Buffer found = values_of(builder_view(&builder)), expected = {0};
        value_put_default(&expected, f->type);
        expect_equal(f, &found, &expected);
        buffer_free(&found);
        buffer_free(&expected);
        builder_close(&builder);
    }
}

TEST(a_block_cut_anywhere_is_refused) {
    EACH_FIXTURE(f) {
        for (size_t size = 0; size < f->native.size; size++) {
            Reader reader = reader_from_memory((Slice){f->native.data, size});
            NativeBlock block = {0};
            assert_fails(native_block_read(&reader, false, &block), FAIL_INPUT,
                         size > strlen("..result") ? "inside column result" : "input ends");
            assert_true(reader.ended);
        }
    }
}

TEST(row_binary_is_read_a_byte_at_a_time) {
    EACH_FIXTURE(f) {
        Pieces pieces = pieces_of(buffer_slice(&f->values), 1);
        Reader reader = reader_from_source(&pieces.source);
        size_t rows;
        assert_ok(count_values(&reader, f->type, &rows));
        assert_int_equal(rows, f->rows);
        reader_free(&reader);
    }
}

TEST(a_value_cut_anywhere_is_refused) {
    EACH_FIXTURE(f) {
        Cursor at = f->values.data;
        for (size_t row = 0; row < f->rows; row++) {
            Slice value = value_take(&at, f->type);
            for (size_t size = 0; size < value.size; size++) {
                Reader reader = reader_from_memory((Slice){value.data, size});
                assert_fails(value_check(&reader, f->type), FAIL_INPUT, "input ends");
            }
        }
        assert_ptr_equal(at, f->values.data + f->values.size);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(native_becomes_the_engines_row_binary),
        cmocka_unit_test(row_binary_becomes_the_engines_native),
        cmocka_unit_test(the_view_of_a_native_column_holds_the_engines_row_binary),
        cmocka_unit_test(a_builder_of_row_binary_becomes_the_engines_native),
        cmocka_unit_test(a_builder_is_cut_at_any_row_and_goes_on),
        cmocka_unit_test(a_builders_default_is_the_types),
        cmocka_unit_test(a_block_cut_anywhere_is_refused),
        cmocka_unit_test(row_binary_is_read_a_byte_at_a_time),
        cmocka_unit_test(a_value_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, load_fixtures, NULL);
}
