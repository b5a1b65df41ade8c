/* Tuple: a column for each element. */
#include "chudf/columns/family.h"

static void take(Column *column, Buffer *out) {
    for (size_t i = 0; i < column->child_count; i++)
        column_take(column->children[i], out);
}

static void skip(Column *column, Extent *extent) {
    for (size_t i = 0; i < column->child_count; i++)
        column_skip(column->children[i], extent);
}

const Family TUPLE_FAMILY = {NULL, column_read_children, take, skip, column_write_through_view};
