/* From validated RowBinary to builders, in one pass. */
#include "chudf/columns/builder.h"

#include "chudf/base/memory.h"
#include "chudf/columns/strided.h"
#include "chudf/types/layout.h"

#include <stdlib.h>

static ALWAYS_INLINE void read_value(ColumnBuilder *builder, Cursor *at) {
    if (builder->width) {
        Slice value = {cursor_take(at, builder->width), builder->width};
        slice_copy_to(builder_extend(builder, 1), value);
    } else {
        builder_read_value(builder, at);
    }
}

void builder_read_value(ColumnBuilder *builder, Cursor *at) {
    switch (builder->layout) {
    case LAYOUT_FIXED:
        buffer_put_slice(&builder->data, (Slice){cursor_take(at, builder->width), builder->width});
        builder->rows++;
        break;
    case LAYOUT_NULLABLE:
        if (cursor_byte(at)) {
            builder_put_null(builder);
        } else {
            builder_put_present(builder);
            read_value(builder->children, at);
        }
        break;
    case LAYOUT_ARRAY:
        builders_read_rows(builder->children, builder->child_count, at, cursor_leb128(at));
        builder_end_array(builder);
        break;
    case LAYOUT_TUPLE:
        for (size_t i = 0; i < builder->child_count; i++)
            read_value(&builder->children[i], at);
        builder_end_tuple(builder);
        break;
    default:
        buffer_put_slice(&builder->data, value_take(at, builder->type));
        builder_end_value(builder);
    }
}

/* Strings and opaque values are measured one by one, and then copied together. */
static void read_measured(ColumnBuilder *builder, Cursor *at, size_t rows) {
    uint64_t *ends = (uint64_t *)(void *)buffer_extend(&builder->offsets, rows * sizeof *ends);
    const Type *type = builder->type;
    size_t before = builder->data.size;
    Cursor start = *at, end = start;
    for (size_t row = 0; row < rows; row++) {
        value_take(&end, type);
        ends[row] = before + (size_t)(end - start);
    }
    buffer_put_slice(&builder->data, (Slice){start, (size_t)(end - start)});
    builder->rows += rows;
    *at = end;
}

/* NULLs come in no pattern, so a branch on them would often be mispredicted. Every row copies a
 * value instead: its own, or for a NULL the default, which is put just past the last row. */
static ALWAYS_INLINE void read_nullable(ColumnBuilder *builder, size_t width, Cursor *at,
                                        size_t rows) {
    ColumnBuilder *child = builder->children;
    uint8_t *flags = buffer_extend(&builder->data, rows);
    uint8_t *values = buffer_reserve(&child->data, (rows + 1) * width + sizeof(uint64_t));
    child->data.size += rows * width;
    value_put_default(&child->data, child->type);
    child->data.size -= width;
    Cursor from = *at, placeholder = values + rows * width;
    for (size_t row = 0; row < rows; row++) {
        size_t is_null = (flags[row] = *from++) != 0;
        slice_copy_to(values + row * width, (Slice){is_null ? placeholder : from, width});
        from += width & (is_null - 1);
    }
    builder->rows += rows;
    child->rows += rows;
    *at = from;
}

static void read_column(ColumnBuilder *builder, Cursor *at, size_t rows) {
    size_t nullable_width = builder->layout == LAYOUT_NULLABLE ? builder->children->width : 0;
    if (builder->layout == LAYOUT_FIXED) {
        size_t size = rows * builder->width;
        slice_copy_to(builder_extend(builder, rows), (Slice){cursor_take(at, size), size});
    } else if (layout_is_flat(builder->layout)) {
        read_measured(builder, at, rows);
    } else if (builder->layout == LAYOUT_TUPLE) {
        builders_read_rows(builder->children, builder->child_count, at, rows);
        builder->rows += rows;
    } else if (nullable_width == 8) {
        read_nullable(builder, 8, at, rows);
    } else if (nullable_width) {
        read_nullable(builder, nullable_width, at, rows);
    } else {
        for (size_t row = 0; row < rows; row++)
            builder_read_value(builder, at);
    }
}

static void read_fixed_rows(ColumnBuilder *builders, size_t count, size_t row_width, Cursor *at,
                            size_t rows) {
    for (size_t i = 0; i < count; i++)
        buffer_reserve(&builders[i].data, rows * builders[i].width);
    for (size_t done = 0; done < rows; done += TILE_ROWS) {
        size_t tile = tile_rows(rows - done);
        Cursor from = cursor_take(at, tile * row_width);
        for (ColumnBuilder *column = builders; column < builders + count; from += column++->width)
            copy_strided(builder_extend(column, tile), column->width, from, row_width,
                         column->width, tile);
    }
}

static const uint8_t ZEROS[32]; /* As wide as the widest number. */

/* The most bytes in a row whose every value is fixed-width or a Nullable of that. Otherwise 0. */
static size_t longest_row(const ColumnBuilder *builders, size_t count) {
    size_t size = 0;
    for (const ColumnBuilder *column = builders; column < builders + count; column++) {
        bool is_nullable = column->layout == LAYOUT_NULLABLE;
        size_t width = is_nullable ? column->children->width : column->width;
        if (!width || (is_nullable && width > sizeof ZEROS))
            return 0;
        size += is_nullable + width;
    }
    return size;
}

/* Fewer rows do not repay the preparing of lanes. */
enum { FEWEST_FOR_LANES = 8 };

/* Where one column of such rows goes. */
typedef struct Lane {
    uint8_t *flags; /* NULL unless it is Nullable. */
    uint8_t *values;
    size_t width;
} Lane;

static ALWAYS_INLINE Cursor fill_lane(const Lane *lane, size_t width, size_t row, Cursor from) {
    uint8_t *to = lane->values + row * width;
    size_t is_null = lane->flags && (lane->flags[row] = *from++) != 0;
    slice_copy_to(to, (Slice){is_null ? ZEROS : from, width});
    return from + (width & (is_null - 1));
}

static void read_bounded_rows(ColumnBuilder *builders, size_t count, Cursor *at, size_t rows) {
    Lane *lanes = NEW(Lane, count);
    for (size_t i = 0; i < count; i++) {
        ColumnBuilder *column = &builders[i];
        if (!column->width) {
            lanes[i].flags = buffer_extend(&column->data, rows);
            column->rows += rows;
            column = column->children;
        }
        lanes[i].width = column->width;
        lanes[i].values = builder_extend(column, rows);
    }
    Cursor from = *at;
    for (size_t row = 0; row < rows; row++)
        for (const Lane *lane = lanes; lane < lanes + count; lane++)
            from = lane->width == 8   ? fill_lane(lane, 8, row, from)
                   : lane->width == 4 ? fill_lane(lane, 4, row, from)
                                      : fill_lane(lane, lane->width, row, from);
    *at = from;
    free(lanes);
}

void builders_read_rows(ColumnBuilder *builders, size_t count, Cursor *at, size_t rows) {
    if (count == 1) {
        read_column(builders, at, rows);
        return;
    }
    size_t fixed = 0, row_width = 0;
    while (fixed < count && builders[fixed].width)
        row_width += builders[fixed++].width;
    if (fixed == count) {
        read_fixed_rows(builders, count, row_width, at, count ? rows : 0);
        return;
    }
    if (rows >= FEWEST_FOR_LANES && longest_row(builders, count)) {
        read_bounded_rows(builders, count, at, rows);
        return;
    }
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < count; i++)
            read_value(&builders[i], at);
}

static bool has_valid_flags(const ColumnBuilder *builder, size_t first) {
    uint8_t seen = 0;
    for (size_t row = first; builder->layout == LAYOUT_NULLABLE && row < builder->rows; row++)
        seen |= builder->data.data[row];
    return seen <= 1;
}

size_t builders_read_unchecked_rows(ColumnBuilder *builders, size_t count, Cursor *at, Cursor end,
                                    size_t most) {
    size_t longest = longest_row(builders, count), before = builders->rows;
    size_t rows = longest ? (size_t)(end - *at) / longest : 0;
    rows = rows < most ? rows : most;
    if (rows < FEWEST_FOR_LANES) /* Only lanes keep each flag as it came. */
        return 0;
    Cursor after = *at;
    builders_read_rows(builders, count, &after, rows);
    size_t valid = 0;
    while (valid < count && has_valid_flags(&builders[valid], before))
        valid++;
    for (size_t i = 0; valid < count && i < count; i++)
        builder_cut(&builders[i], before);
    *at = valid < count ? *at : after;
    return valid < count ? 0 : rows;
}
