/* Native columns, from views and from RowBinary values. */
#include "chudf/columns/family.h"

static void write_view(Writing *writing, const Type *type, const ColumnView *view) {
    Buffer *out = writing->data;
    if (!type_lies_as_its_view(type)) {
        Buffer scratch = {0};
        Slice values = view_values(view, 0, view->rows, &scratch);
        family_of(type)->write(writing, type, values, view->rows);
        buffer_free(&scratch);
        return;
    }
    if (layout_is_flat(view->layout))
        buffer_put_slice(out, view_flat_values(view, 0, view->rows));
    else if (view->layout == LAYOUT_NULLABLE)
        buffer_append(out, view->data, view->rows);
    else if (view->layout == LAYOUT_ARRAY)
        buffer_append(out, view->offsets + 1, view->rows * sizeof *view->offsets);
    else if (view->child_count == 0) /* Nothing and Tuple() have a placeholder for each row. */
        memset(buffer_extend(out, view->rows), '0', view->rows);
    for (size_t i = 0; i < view->child_count; i++)
        write_view(writing, type_child(type, i), &view->children[i]);
}

void column_write_through_view(Writing *writing, const Type *type, Slice values, size_t rows) {
    ColumnBuilder builder;
    builder_open(&builder, type);
    builders_read_rows(&builder, 1, &values.data, rows);
    ColumnView view = builder_view(&builder);
    write_view(writing, type, &view);
    builder_close(&builder);
}

void column_write_gathered(Writing *writing, const Type *type, Buffer *part, size_t rows) {
    family_of(type)->write(writing, type, buffer_slice(part), rows);
    buffer_free(part);
}

/* The prefixes are known only once all the data is written, but they go before it. */
static void insert_prefix(Writing *writing, size_t start) {
    Buffer *out = writing->data;
    size_t data_size = out->size - start, size = writing->prefix.size;
    if (size) {
        buffer_extend(out, size);
        memmove(out->data + start + size, out->data + start, data_size);
        memcpy(out->data + start, writing->prefix.data, size);
    }
    buffer_free(&writing->prefix);
}

void column_write(Buffer *out, const Type *type, Slice values, size_t rows) {
    size_t start = out->size;
    Writing writing = {.data = out};
    if (rows > 0)
        family_of(type)->write(&writing, type, values, rows);
    insert_prefix(&writing, start);
}

void column_write_view(Buffer *out, const Type *type, const ColumnView *view) {
    size_t start = out->size;
    Writing writing = {.data = out};
    if (view->rows > 0)
        write_view(&writing, type, view);
    insert_prefix(&writing, start);
}
