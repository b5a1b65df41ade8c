/* What must hold for any values that a format has accepted. */
#pragma once

#include "fuzz.h"

#include "chudf/format/native.h"
#include "chudf/types/layout.h"

/* Native spends bytes on NULLs and empty tuples, so a few valid bytes can stand for gigabytes. */
enum { MODEST_WIDTH = 300, MODEST_SIZE = 20000 };

static inline bool is_modest_type(const Type *type) {
    for (size_t i = 0; i < type->child_count; i++)
        if (!is_modest_type(type_child(type, i)))
            return false;
    return type->width <= MODEST_WIDTH && type->dimension <= MODEST_WIDTH;
}

/* Looks at whatever could be the encoding of a wide type inside a Dynamic value. */
static inline bool names_only_modest_types(Slice values) {
    for (size_t i = 0; i < values.size; i++) {
        uint8_t code = values.data[i];
        if (code != CODE_FIXED_STRING && code != CODE_QBIT && code != CODE_QBIT_STRIDED)
            continue;
        const Type *type;
        Reader reader = reader_from_memory((Slice){values.data + i, values.size - i});
        if (type_read_binary(&reader, &type) == OK && !is_modest_type(type))
            return false;
    }
    return true;
}

/* Returns the number of elements that take no bytes. */
static inline size_t check_values(const Type *type, Slice values, size_t rows) {
    Reader reader = reader_from_memory(values);
    size_t empty_elements = 0;
    for (size_t row = 0; row < rows; row++) {
        Cursor at = reader.at;
        REQUIRE(value_check_part(&reader, type, 0, &empty_elements) == OK);
        if (empty_elements > MODEST_SIZE)
            return empty_elements;
        value_take(&at, type);
        REQUIRE(at == reader.at);
    }
    REQUIRE(reader_available(&reader) == 0);
    return empty_elements;
}

static inline Buffer take_rows(const NativeBlock *block, size_t column) {
    Buffer values = {0};
    for (size_t row = 0; row < block->rows; row++)
        column_take_row(block->columns[column], &values);
    return values;
}

/* Values come back from Native unchanged, but for the length of a LEB128, the order of JSON's paths
 * and how a Dynamic spells NULL. In every case they give the same block again. */
static inline void check_round_trip(const Type *type, Slice values, size_t rows) {
    if (check_values(type, values, rows) > MODEST_SIZE || values.size > MODEST_SIZE ||
        !is_modest_type(type) || !names_only_modest_types(values))
        return;
    Field field = {"x", type};
    Buffer first = {0}, second = {0};
    native_block_write(&first, &field, &values, 1, rows);
    Reader reader = reader_from_memory(buffer_slice(&first));
    NativeBlock block = {0};
    if (native_block_read(&reader, false, &block) == OK) {
        REQUIRE(block.rows == rows && reader_available(&reader) == 0);
        Buffer taken = take_rows(&block, 0);
        Slice again = buffer_slice(&taken);
        check_values(type, again, rows);
        if (!strstr(type->name, "JSON") && !strstr(type->name, "Dynamic"))
            REQUIRE(again.size < values.size || slice_equals(again, values));
        native_block_write(&second, &field, &again, 1, rows);
        REQUIRE(slice_equals(buffer_slice(&first), buffer_slice(&second)));
        buffer_free(&taken);
    } else {
        /* The default of a typed path can lie deeper than any value did. */
        REQUIRE(strstr(last_error()->message, "nesting"));
    }
    native_block_free(&block);
    buffer_free(&first);
    buffer_free(&second);
}
