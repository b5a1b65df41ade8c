/* Nothing and Tuple(): a placeholder byte for each row, where RowBinary has none. */
#include "chudf/columns/family.h"

static Status read_data(Reading *reading, Column *column, size_t rows) {
    return column_read_items(reading, column, rows, 1);
}

static void take(Column *column, Buffer *out) { (void)column, (void)out; }

static void skip(Column *column, Extent *extent) { (void)column, (void)extent; }

const Family EMPTY_FAMILY = {NULL, read_data, take, skip, column_write_through_view};
