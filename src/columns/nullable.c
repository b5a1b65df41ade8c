/* Nullable: a byte for each row, then a column that has a placeholder for each NULL. */
#include "chudf/columns/family.h"
#include "chudf/types/layout.h"

/* Every byte is a valid flag: if(n, NULL, x) sends n itself, and any but 0 means NULL. */
static Status read_data(Reading *reading, Column *column, size_t rows) {
    TRY(column_read_items(reading, column, rows, 1));
    return column_read_children(reading, column, rows);
}

static void take(Column *column, Buffer *out) {
    Column *inner = column->children[0];
    bool is_null = cursor_byte(&column->at) != 0;
    if (LIKELY(inner->family == &FLAT_FAMILY)) {
        /* A branch on NULL would often be mispredicted, so the value is always copied, and is only
         * not counted for a NULL. */
        Slice value = value_take(&inner->at, inner->type);
        uint8_t *to = buffer_reserve(out, 1 + value.size);
        out->size += 1 + (is_null ? 0 : value.size);
        *to = is_null;
        slice_copy_to(to + 1, value);
        return;
    }
    buffer_put_byte(out, is_null);
    if (is_null)
        column_skip(inner, &(Extent){0});
    else
        column_take(inner, out);
}

static void skip(Column *column, Extent *extent) {
    extent->bytes++;
    column_skip(column->children[0], cursor_byte(&column->at) ? &(Extent){0} : extent);
}

static void write_flat(Buffer *out, const Type *inner, Slice values, size_t rows) {
    Buffer placeholder = {0};
    value_put_default(&placeholder, inner);
    uint8_t *flags = buffer_reserve(out, values.size + rows * placeholder.size);
    uint8_t *to = flags + rows;
    Cursor at = values.data;
    for (size_t row = 0; row < rows; row++) {
        flags[row] = cursor_byte(&at);
        Slice value = flags[row] ? buffer_slice(&placeholder) : value_take(&at, inner);
        slice_copy_to(to, value);
        to += value.size;
    }
    out->size += (size_t)(to - flags);
    buffer_free(&placeholder);
}

static void write_column(Writing *writing, const Type *type, Slice values, size_t rows) {
    const Type *inner = type_child(type, 0);
    if (rows > 0 && column_type_is_flat(inner)) /* It needs no copy into a builder. */
        write_flat(writing->data, inner, values, rows);
    else
        column_write_through_view(writing, type, values, rows);
}

const Family NULLABLE_FAMILY = {NULL, read_data, take, skip, write_column};
