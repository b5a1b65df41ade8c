/* From views to RowBinary. */
#include "chudf/columns/view.h"

#include "chudf/columns/strided.h"
#include "chudf/types/type.h"

Layout layout_of(const Type *type) {
    type = type_without_dictionary(type);
    switch (type->kind) {
    case TYPE_STRING:
        return LAYOUT_STRING;
    case TYPE_NULLABLE:
        return LAYOUT_NULLABLE;
    case TYPE_ARRAY:
    case TYPE_QBIT:
    case TYPE_MAP:
        return LAYOUT_ARRAY;
    case TYPE_NOTHING:
    case TYPE_TUPLE:
        return LAYOUT_TUPLE;
    default:
        return type->width ? LAYOUT_FIXED : LAYOUT_OPAQUE;
    }
}

static ALWAYS_INLINE void write_row(const ColumnView *view, size_t row, Buffer *out) {
    if (layout_is_flat(view->layout))
        buffer_put_slice(out, view_flat_values(view, row, 1));
    else
        view_write_row(view, row, out);
}

void view_write_row(const ColumnView *view, size_t row, Buffer *out) {
    switch (view->layout) {
    case LAYOUT_NULLABLE:
        buffer_put_byte(out, view_is_null(view, row));
        if (!view_is_null(view, row))
            write_row(view->children, row, out);
        break;
    case LAYOUT_ARRAY:
        buffer_put_leb128(out, view_length(view, row));
        views_write_rows(view->children, view->child_count, view_start(view, row),
                         view_length(view, row), out);
        break;
    case LAYOUT_TUPLE:
        for (size_t i = 0; i < view->child_count; i++)
            write_row(&view->children[i], row, out);
        break;
    default:
        buffer_put_slice(out, view_flat_values(view, row, 1));
    }
}

/* A branch on NULL would often be mispredicted, so the value is always copied. After a NULL, the
 * next row overwrites it. */
static ALWAYS_INLINE void write_nullable(const ColumnView *view, size_t width, size_t first,
                                         size_t rows, Buffer *out) {
    const uint8_t *flags = view->data, *values = view->children->data;
    uint8_t *start = buffer_reserve(out, rows * (1 + width)), *to = start;
    for (size_t row = first; row < first + rows; row++) {
        size_t is_null = flags[row] != 0;
        *to = (uint8_t)is_null;
        slice_copy_to(to + 1, (Slice){values + row * width, width});
        to += 1 + (width & (is_null - 1));
    }
    out->size += (size_t)(to - start);
}

static void write_column(const ColumnView *view, size_t first, size_t rows, Buffer *out) {
    size_t nullable_width = view->layout == LAYOUT_NULLABLE ? view->children->width : 0;
    if (layout_is_flat(view->layout))
        buffer_put_slice(out, view_flat_values(view, first, rows));
    else if (view->layout == LAYOUT_TUPLE)
        views_write_rows(view->children, view->child_count, first, rows, out);
    else if (nullable_width == 8)
        write_nullable(view, 8, first, rows, out);
    else if (nullable_width)
        write_nullable(view, nullable_width, first, rows, out);
    else
        for (size_t row = first; row < first + rows; row++)
            view_write_row(view, row, out);
}

static void write_fixed_rows(const ColumnView *views, size_t count, size_t row_width, size_t first,
                             size_t rows, Buffer *out) {
    uint8_t *start = buffer_extend(out, rows * row_width);
    for (size_t done = 0; done < rows; done += TILE_ROWS) {
        uint8_t *to = start + done * row_width;
        for (const ColumnView *view = views; view < views + count; to += view++->width)
            copy_strided(to, row_width, view_fixed(view, first + done), view->width, view->width,
                         tile_rows(rows - done));
    }
}

void views_write_rows(const ColumnView *views, size_t count, size_t first, size_t rows,
                      Buffer *out) {
    if (count == 1) {
        write_column(views, first, rows, out);
        return;
    }
    size_t fixed = 0, row_width = 0;
    while (fixed < count && views[fixed].width)
        row_width += views[fixed++].width;
    if (fixed == count) {
        write_fixed_rows(views, count, row_width, first, count ? rows : 0, out);
        return;
    }
    for (size_t row = first; row < first + rows; row++)
        for (size_t i = 0; i < count; i++)
            write_row(&views[i], row, out);
}

Slice view_values(const ColumnView *view, size_t first, size_t rows, Buffer *scratch) {
    if (layout_is_flat(view->layout))
        return view_flat_values(view, first, rows);
    scratch->size = 0;
    write_column(view, first, rows, scratch);
    return buffer_slice(scratch);
}
