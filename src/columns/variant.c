/* Variant: a discriminator for each row, then for each member a column of its own rows. */
#include "chudf/base/memory.h"
#include "chudf/columns/family.h"
#include "chudf/types/layout.h"

#include <inttypes.h>
#include <stdlib.h>

/* The other mode, compact, is for MergeTree's files; the Native format never writes it. */
enum { BASIC_MODE = 0 };

Status variant_read_mode(Reading *reading) {
    uint64_t mode;
    TRY(reader_integer(reading->reader, 8, &mode));
    if (mode != BASIC_MODE)
        return FAIL(FAIL_INPUT, "discriminators are in mode %" PRIu64 ", not Native's basic mode",
                    mode);
    return OK;
}

void variant_write_mode(Writing *writing) { buffer_put_integer(&writing->prefix, BASIC_MODE, 8); }

static Status read_prefix(Reading *reading, Column *column) {
    TRY(variant_read_mode(reading));
    for (size_t i = 0; i < column->type->child_count; i++)
        column_add_child(column, type_child(column->type, i), column->depth + 1);
    return column_read_child_prefixes(reading, column);
}

Status variant_read_data(Reading *reading, Column *column, size_t rows) {
    TRY(column_read_items(reading, column, rows, 1));
    Cursor discriminators = column_peek(reading, column);
    for (size_t row = 0; row < rows; row++) {
        uint8_t member = discriminators[row];
        if (member < column->child_count)
            column->children[member]->rows++;
        else if (member != VARIANT_NULL)
            return FAIL(FAIL_INPUT, "%s has no member %d", column->type->name, member);
    }
    for (size_t i = 0; i < column->child_count; i++)
        TRY(column_read_data(reading, column->children[i], column->children[i]->rows));
    return OK;
}

static void take(Column *column, Buffer *out) {
    uint8_t member = cursor_byte(&column->at);
    buffer_put_byte(out, member);
    if (member != VARIANT_NULL)
        column_take(column->children[member], out);
}

static void skip(Column *column, Extent *extent) {
    uint8_t member = cursor_byte(&column->at);
    extent->bytes++;
    if (member != VARIANT_NULL)
        column_skip(column->children[member], extent);
}

typedef struct Member {
    Buffer values;
    size_t rows;
} Member;

static void write_column(Writing *writing, const Type *type, Slice values, size_t rows) {
    variant_write_mode(writing);
    Member *members = NEW(Member, type->child_count);
    uint8_t *discriminators = buffer_extend(writing->data, rows);
    Cursor at = values.data;
    for (size_t row = 0; row < rows; row++) {
        uint8_t index = discriminators[row] = cursor_byte(&at);
        if (index == VARIANT_NULL)
            continue;
        buffer_put_slice(&members[index].values, value_take(&at, type_child(type, index)));
        members[index].rows++;
    }
    for (size_t i = 0; i < type->child_count; i++)
        column_write_gathered(writing, type_child(type, i), &members[i].values, members[i].rows);
    free(members);
}

const Family VARIANT_FAMILY = {read_prefix, variant_read_data, take, skip, write_column};
