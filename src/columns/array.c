/* Array and Map: where each row ends, then a column of all elements, or of keys and of values. */
#include "chudf/base/limits.h"
#include "chudf/columns/family.h"

#include <inttypes.h>

Status offsets_read(Reading *reading, Column *column, size_t rows, size_t min_size,
                    size_t *elements) {
    TRY(column_read_items(reading, column, rows, 8));
    Cursor at = column_peek(reading, column);
    uint64_t most = min_size ? MAX_VALUE_BYTES / min_size : MAX_EMPTY_ELEMENTS;
    uint64_t previous = 0;
    for (size_t row = 0; row < rows; row++) {
        uint64_t offset = load_unsigned(cursor_take(&at, 8), 8);
        if (UNLIKELY(offset < previous))
            return FAIL(FAIL_INPUT, "an offset falls from %" PRIu64 " to %" PRIu64, previous,
                        offset);
        if (UNLIKELY(offset - previous > most))
            return FAIL(FAIL_INPUT, "a length of %" PRIu64 " elements is over the limit of %s",
                        offset - previous, min_size ? "1 GiB" : "2^24 elements that take no bytes");
        previous = offset;
    }
    *elements = previous;
    return OK;
}

static size_t element_min_size(const Type *type) {
    return type_child(type, 0)->min_size +
           (type->kind == TYPE_MAP ? type_child(type, 1)->min_size : 0);
}

static bool has_flat_elements(const Type *type) {
    return type->kind == TYPE_ARRAY && column_type_is_flat(type_child(type, 0));
}

static Status read_data(Reading *reading, Column *column, size_t rows) {
    size_t min_size = element_min_size(column->type);
    size_t elements;
    TRY(offsets_read(reading, column, rows, min_size, &elements));
    if (min_size == 0)
        reading->growth.empty_elements += elements;
    return column_read_children(reading, column, elements);
}

static void take(Column *column, Buffer *out) {
    size_t count = offsets_take(column);
    Column *first = column->children[0];
    buffer_put_leb128(out, count);
    if (column->child_count == 1 && first->family == &FLAT_FAMILY) {
        buffer_put_slice(out, flat_values_take(&first->at, first->type, count));
        return;
    }
    for (; count > 0; count--)
        for (size_t i = 0; i < column->child_count; i++)
            column_take(column->children[i], out);
}

Slice column_take_elements(Column *column, size_t rows, Buffer *offsets) {
    uint64_t total = 0;
    buffer_put_integer(offsets, 0, 8);
    for (size_t row = 0; row < rows; row++) {
        total += offsets_take(column);
        buffer_put_integer(offsets, total, 8);
    }
    Column *elements = column->children[0];
    return flat_values_take(&elements->at, elements->type, total);
}

static void skip(Column *column, Extent *extent) {
    size_t count = offsets_take(column);
    Column *first = column->children[0];
    extent->bytes += leb128_size(count);
    if (element_min_size(column->type) == 0)
        extent->empty_elements += count;
    else if (has_flat_elements(column->type))
        extent->bytes += flat_values_take(&first->at, first->type, count).size;
    else
        for (; count > 0; count--)
            for (size_t i = 0; i < column->child_count; i++)
                column_skip(column->children[i], extent);
}

static void write_flat(Buffer *out, const Type *element, Slice values, size_t rows) {
    uint8_t *offsets = buffer_reserve(out, rows * 8 + values.size);
    uint8_t *to = offsets + rows * 8;
    Cursor at = values.data;
    uint64_t total = 0;
    for (size_t row = 0; row < rows; row++) {
        size_t count = cursor_leb128(&at);
        Slice elements = flat_values_take(&at, element, count);
        total += count;
        memcpy(offsets + row * 8, &total, 8);
        slice_copy_to(to, elements);
        to += elements.size;
    }
    out->size += (size_t)(to - offsets);
}

static void write_column(Writing *writing, const Type *type, Slice values, size_t rows) {
    if (has_flat_elements(type)) /* These are common, and need no copy into a builder. */
        write_flat(writing->data, type_child(type, 0), values, rows);
    else
        column_write_through_view(writing, type, values, rows);
}

const Family ARRAY_FAMILY = {NULL, read_data, take, skip, write_column};
