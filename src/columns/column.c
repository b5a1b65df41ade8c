/* The tree of columns, and the limits on one value. */
#include "chudf/base/limits.h"
#include "chudf/base/memory.h"
#include "chudf/columns/family.h"

#include <inttypes.h>
#include <stdlib.h>

const Family *family_of(const Type *type) {
    switch (type->kind) {
    case TYPE_NOTHING:
        return &EMPTY_FAMILY;
    case TYPE_TUPLE:
        return type->child_count ? &TUPLE_FAMILY : &EMPTY_FAMILY;
    case TYPE_NULLABLE:
        return &NULLABLE_FAMILY;
    case TYPE_LOW_CARDINALITY:
        return &DICTIONARY_FAMILY;
    case TYPE_ARRAY:
    case TYPE_MAP:
        return &ARRAY_FAMILY;
    case TYPE_QBIT:
        return &QBIT_FAMILY;
    case TYPE_VARIANT:
        return &VARIANT_FAMILY;
    case TYPE_DYNAMIC:
        return &DYNAMIC_FAMILY;
    case TYPE_JSON:
        return &JSON_FAMILY;
    default:
        return &FLAT_FAMILY;
    }
}

static Column *column_new(const Type *type, int depth) {
    Column *column = NEW(Column, 1);
    *column = (Column){.family = family_of(type), .type = type, .depth = depth};
    return column;
}

Column *column_add_child(Column *parent, const Type *type, int depth) {
    size_t count = parent->child_count++;
    if ((count & (count - 1)) == 0)
        parent->children = reallocate(parent->children, (count * 2 + 1) * sizeof(Column *));
    return parent->children[count] = column_new(type, depth);
}

void column_free(Column *column) {
    if (!column)
        return;
    for (size_t i = 0; i < column->child_count; i++)
        column_free(column->children[i]);
    free(column->children);
    buffer_free(&column->entries);
    buffer_free(&column->path);
    builder_close(&column->viewed);
    free(column);
}

Status refuse_nesting(void) {
    return FAIL(FAIL_INPUT, "a value's nesting is over the limit of %d", MAX_NESTING);
}

Status refuse_setting(const char *setting) {
    return FAIL(FAIL_INPUT, "the query sets %s, which chudf does not read; add SETTINGS %s = 0",
                setting, setting);
}

static Status read_prefix(Reading *reading, Column *column) {
    if (column->family->read_prefix)
        return column->family->read_prefix(reading, column);
    for (size_t i = 0; i < column->type->child_count; i++)
        column_add_child(column, type_child(column->type, i), column->depth + 1);
    return column_read_child_prefixes(reading, column);
}

Status column_read_child_prefixes(Reading *reading, Column *column) {
    for (size_t i = 0; i < column->child_count; i++)
        TRY(read_prefix(reading, column->children[i]));
    return OK;
}

Status column_read_data(Reading *reading, Column *column, size_t rows) {
    if (rows == 0)
        return OK;
    if (column->depth > MAX_NESTING)
        return refuse_nesting();
    column->rows = rows;
    return column->family->read_data(reading, column, rows);
}

Status column_read_children(Reading *reading, Column *column, size_t rows) {
    for (size_t i = 0; i < column->child_count; i++)
        TRY(column_read_data(reading, column->children[i], rows));
    return OK;
}

Status column_read_items(Reading *reading, Column *column, uint64_t count, size_t width) {
    column->position = reader_since_mark(reading->reader);
    if (__builtin_mul_overflow(count, width, &column->size))
        return FAIL(FAIL_INPUT, "%" PRIu64 " values cannot fit in memory", count);
    return reader_skip(reading->reader, column->size);
}

void reading_grow(Reading *reading, size_t count, size_t size) {
    size_t growth;
    if (__builtin_mul_overflow(count, size, &growth) || growth > MAX_VALUE_BYTES)
        growth = MAX_VALUE_BYTES;
    if (reading->growth.bytes < MAX_VALUE_BYTES)
        reading->growth.bytes += growth;
}

void column_start(Column *column, const uint8_t *mark) {
    column->at = column->start = mark + column->position;
    column->offset = 0;
    for (size_t i = 0; i < column->child_count; i++)
        column_start(column->children[i], mark);
}

void column_rewind(Column *column) { column_start(column, column->start - column->position); }

static Status check_each_row(Column *column, const uint8_t *mark) {
    column_start(column, mark);
    for (size_t row = 0; row < column->rows; row++) {
        Extent extent = {0};
        column_skip(column, &extent);
        if (extent.bytes > MAX_VALUE_BYTES + LEB128_MAX_BYTES)
            return FAIL(FAIL_INPUT, "a value is larger than the limit of 1 GiB");
        if (extent.empty_elements > MAX_EMPTY_ELEMENTS)
            return FAIL(FAIL_INPUT,
                        "a value is over the limit of 2^24 elements that take no bytes");
    }
    return OK;
}

Status column_read(Reader *reader, const Type *type, size_t rows, Column **column) {
    *column = column_new(type, 0);
    if (rows == 0) /* Native leaves out even the prefix of an empty column. */
        return OK;
    Reading reading = {.reader = reader};
    size_t start = reader_since_mark(reader);
    TRY(read_prefix(&reading, *column));
    TRY(column_read_data(&reading, *column, rows));
    /* If the whole column is within the limits of one value, no row needs to be measured. */
    if (reader_since_mark(reader) - start + reading.growth.bytes < MAX_VALUE_BYTES &&
        reading.growth.empty_elements <= MAX_EMPTY_ELEMENTS)
        return OK;
    return check_each_row(*column, reader->mark);
}

Slice column_flat_values(const Column *column) { return (Slice){column->start, column->size}; }

void column_take_row(Column *column, Buffer *out) { column_take(column, out); }
