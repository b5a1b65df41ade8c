/* The view of a Native column. Values, flags and strings stay where they arrived. Offsets are kept
 * beside them, because Native has none for strings, and an array's are unaligned. */
#include "chudf/columns/family.h"

static uint64_t *start_offsets(Column *column) {
    Buffer *offsets = &column->viewed.offsets;
    return (uint64_t *)(void *)buffer_extend(offsets, column->rows * sizeof(uint64_t));
}

static void measure_strings(Column *column) {
    uint64_t *ends = start_offsets(column);
    Cursor start = column->start, at = start;
    for (size_t row = 0, rows = column->rows; row < rows; row++) {
        cursor_string(&at);
        ends[row] = (uint64_t)(at - start);
    }
}

/* For the columns whose Native layout is not that of their view. */
static void copy_rows(Column *column) {
    ColumnBuilder *builder = &column->viewed;
    Buffer value = {0};
    column_rewind(column);
    for (size_t row = 0; row < column->rows; row++) {
        if (layout_is_flat(builder->layout) && !builder->width) {
            column_take(column, &builder->data);
            builder_end_value(builder);
            continue;
        }
        value.size = 0;
        column_take(column, &value);
        builder_read_value(builder, &(Cursor){buffer_slice(&value).data});
    }
    column_rewind(column);
    buffer_free(&value);
}

ColumnView column_view(Column *column) {
    ColumnBuilder *builder = &column->viewed;
    builder_close(builder);
    builder_open(builder, column->type);
    if (column->rows == 0 || !type_lies_as_its_view(column->type)) {
        copy_rows(column);
        return builder_view(builder);
    }
    if (builder->layout == LAYOUT_STRING)
        measure_strings(column);
    else if (builder->layout == LAYOUT_ARRAY)
        memcpy(start_offsets(column), column->start, column->size);
    ColumnView view = builder_view(builder);
    view.rows = column->rows;
    view.data = column->start;
    for (size_t i = 0; i < column->child_count; i++)
        builder->child_views[i] = column_view(column->children[i]);
    return view;
}
