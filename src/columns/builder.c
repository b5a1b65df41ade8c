/* A builder's life, and the rows that come from defaults and from views. */
#include "chudf/columns/builder.h"

#include "chudf/base/memory.h"
#include "chudf/types/layout.h"

#include <stdlib.h>

static bool has_offsets(Layout layout) {
    return layout == LAYOUT_STRING || layout == LAYOUT_ARRAY || layout == LAYOUT_OPAQUE;
}

static const uint64_t *offsets_of(const ColumnBuilder *builder) {
    return (const uint64_t *)(const void *)builder->offsets.data;
}

void builder_open(ColumnBuilder *builder, const Type *type) {
    type = type_without_dictionary(type);
    *builder = (ColumnBuilder){.layout = layout_of(type), .type = type, .width = type->width};
    if (has_offsets(builder->layout))
        buffer_put_zeros(&builder->offsets, sizeof(uint64_t));
    if (layout_is_flat(builder->layout) || type->child_count == 0)
        return;
    builder->child_count = type->child_count;
    builder->children = NEW(ColumnBuilder, type->child_count);
    builder->child_views = NEW(ColumnView, type->child_count);
    for (size_t i = 0; i < type->child_count; i++)
        builder_open(&builder->children[i], type_child(type, i));
}

void builder_close(ColumnBuilder *builder) {
    for (size_t i = 0; i < builder->child_count; i++)
        builder_close(&builder->children[i]);
    free(builder->children);
    free(builder->child_views);
    buffer_free(&builder->data);
    buffer_free(&builder->offsets);
    *builder = (ColumnBuilder){0};
}

void builder_cut(ColumnBuilder *builder, size_t rows) {
    size_t end = rows;
    builder->rows = rows;
    if (has_offsets(builder->layout)) {
        end = offsets_of(builder)[rows];
        builder->offsets.size = (rows + 1) * sizeof(uint64_t);
    }
    if (builder->layout != LAYOUT_ARRAY && builder->layout != LAYOUT_TUPLE)
        builder->data.size = builder->width ? rows * builder->width : end;
    for (size_t i = 0; i < builder->child_count; i++)
        builder_cut(&builder->children[i], end);
}

void builder_trim(ColumnBuilder *builder) {
    if (builder->rows > 0)
        return;
    buffer_trim(&builder->data);
    if (has_offsets(builder->layout)) {
        builder->offsets.size = 0;
        buffer_trim(&builder->offsets);
        buffer_put_zeros(&builder->offsets, sizeof(uint64_t));
    }
    for (size_t i = 0; i < builder->child_count; i++)
        builder_trim(&builder->children[i]);
}

size_t builder_size(const ColumnBuilder *builder) {
    size_t size = builder->data.size + builder->offsets.size;
    for (size_t i = 0; i < builder->child_count; i++)
        size += builder_size(&builder->children[i]);
    return size;
}

Buffer *builder_fixed_data(ColumnBuilder *builder) {
    while (builder->child_count == 1)
        builder = builder->children;
    return builder->width ? &builder->data : NULL;
}

ColumnView builder_view(ColumnBuilder *builder) {
    for (size_t i = 0; i < builder->child_count; i++)
        builder->child_views[i] = builder_view(&builder->children[i]);
    return (ColumnView){.layout = builder->layout,
                        .type = builder->type,
                        .rows = builder->rows,
                        .width = builder->width,
                        .data = buffer_slice(&builder->data).data,
                        .offsets = offsets_of(builder),
                        .children = builder->child_views,
                        .child_count = builder->child_count};
}

void builder_put_default(ColumnBuilder *builder) {
    if (layout_is_flat(builder->layout))
        value_put_default(&builder->data, builder->type);
    else if (builder->layout == LAYOUT_NULLABLE)
        buffer_put_byte(&builder->data, 1);
    /* An Array's default is empty, but a QBit always has its `dimension` elements. */
    size_t child_rows = builder->layout == LAYOUT_ARRAY ? builder->type->dimension : 1;
    for (size_t i = 0; i < builder->child_count; i++)
        for (size_t row = 0; row < child_rows; row++)
            builder_put_default(&builder->children[i]);
    if (builder->layout == LAYOUT_ARRAY)
        builder_end_array(builder);
    else if (has_offsets(builder->layout))
        builder_end_value(builder);
    else
        builder->rows++;
}

static void copy_offsets(ColumnBuilder *builder, const uint64_t *from, size_t rows) {
    uint64_t shift = offsets_of(builder)[builder->rows] - from[0];
    uint64_t *to = (uint64_t *)(void *)buffer_extend(&builder->offsets, rows * sizeof *to);
    for (size_t row = 0; row < rows; row++)
        to[row] = from[row + 1] + shift;
}

void builder_copy_rows(ColumnBuilder *builder, const ColumnView *view, size_t first, size_t rows) {
    if (has_offsets(view->layout))
        copy_offsets(builder, view->offsets + first, rows);
    builder->rows += rows;
    if (layout_is_flat(view->layout)) {
        buffer_put_slice(&builder->data, view_flat_values(view, first, rows));
    } else if (view->layout == LAYOUT_NULLABLE) {
        buffer_put_slice(&builder->data, (Slice){view->data + first, rows});
    } else if (view->layout == LAYOUT_ARRAY) {
        rows = view_start(view, first + rows) - view_start(view, first);
        first = view_start(view, first);
    }
    for (size_t i = 0; i < view->child_count; i++)
        builder_copy_rows(&builder->children[i], &view->children[i], first, rows);
}
