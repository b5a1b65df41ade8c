/* Tuple: a column for each element. */
#include "chudf/base/memory.h"
#include "chudf/columns/family.h"
#include "chudf/types/layout.h"

#include <stdlib.h>

static void take(Column *column, Buffer *out) {
    for (size_t i = 0; i < column->child_count; i++)
        column_take(column->children[i], out);
}

static void skip(Column *column, Extent *extent) {
    for (size_t i = 0; i < column->child_count; i++)
        column_skip(column->children[i], extent);
}

static void write_column(Writing *writing, const Type *type, Slice values, size_t rows) {
    Buffer *elements = NEW(Buffer, type->child_count);
    Cursor at = values.data;
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < type->child_count; i++)
            buffer_put_slice(&elements[i], value_take(&at, type_child(type, i)));
    for (size_t i = 0; i < type->child_count; i++)
        column_write_gathered(writing, type_child(type, i), &elements[i], rows);
    free(elements);
}

const Family TUPLE_FAMILY = {NULL, column_read_children, take, skip, write_column};
