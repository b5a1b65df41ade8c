/* Shared values: Strings that each hold a whole Dynamic value. Dynamic keeps there the types past
 * its max_types, and JSON the paths past its max_dynamic_paths. */
#include "chudf/columns/family.h"
#include "chudf/types/layout.h"

void column_add_shared_values(Column *parent, int depth) {
    column_add_child(parent, dynamic_type_of(parent->type), depth)->family = &SHARED_VALUES_FAMILY;
}

static Status check_value(const Column *column, Slice value, Extent *extent) {
    Reader reader = reader_from_memory(value);
    Status status = value_check_part(&reader, column->type, column->depth, &extent->empty_elements);
    if (reader.ended || (status == OK && reader_available(&reader) > 0))
        return FAIL(FAIL_INPUT, "a shared value does not fill exactly its %zu bytes", value.size);
    return status;
}

static Status read_data(Reading *reading, Column *column, size_t rows) {
    column->position = reader_since_mark(reading->reader);
    for (size_t row = 0; row < rows; row++) {
        Slice value;
        TRY(reader_string(reading->reader, &value));
        TRY(check_value(column, value, &reading->growth));
    }
    return OK;
}

static void take(Column *column, Buffer *out) { buffer_put_slice(out, cursor_string(&column->at)); }

static void skip(Column *column, Extent *extent) {
    Slice value = cursor_string(&column->at);
    if (check_value(column, value, extent) == OK)
        extent->bytes += value.size;
}

void shared_value_put(Buffer *out, const Type *type, Slice value) {
    buffer_put_leb128(out, type->encoding.size + value.size);
    buffer_put_slice(out, type->encoding);
    buffer_put_slice(out, value);
}

/* It has no `write`, because Dynamic and JSON write these values as a column of Strings. */
const Family SHARED_VALUES_FAMILY = {NULL, read_data, take, skip, NULL};
