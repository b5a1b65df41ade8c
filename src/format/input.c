#include "chudf/format/input.h"

#include "chudf/base/memory.h"

#include <inttypes.h>

void input_measure_rows(Input *input) {
    input->row_width = 0;
    for (size_t i = 0; i < input->count; i++) {
        if (!input->columns[i].type->width) {
            input->row_width = 0;
            return;
        }
        input->row_width += input->columns[i].type->width;
    }
}

void input_open(Input *input, Source *source, Format format, const Wire *wire,
                const Field *declared, size_t count) {
    *input = (Input){.reader = reader_from_source(source),
                     .format = format,
                     .wire = wire,
                     .declared = declared,
                     .count = count,
                     .columns = NEW(InputColumn, count),
                     .values = NEW(Slice, count),
                     .views = NEW(ColumnView, count),
                     .is_columnar = wire->is_columnar};
    for (size_t i = 0; i < count; i++)
        input->columns[i].type = type_without_dictionary(declared[i].type);
    input_measure_rows(input);
}

Status input_fail_in_argument(Input *input, size_t index, Status status) {
    const char *name = input->declared[index].name;
    const char *type = input->columns[index].type->name;
    if (status == INPUT_PAUSED) {
        input->reader.at = input->reader.mark;
        input->row--;
        input->rows_left++;
    } else if (status == FAIL_INPUT && last_error()->code == ERROR_INPUT_RAN_OUT) {
        error_append(" inside argument %s (%.200s)", name, type);
    } else if (status == FAIL_INPUT) {
        error_prepend("argument %s (%.200s): ", name, type);
    }
    return status;
}

Status input_await_block(Input *input, bool *more) {
    reader_mark(&input->reader);
    input->is_midway = input->chunk_left > 0;
    TRY(reader_has_more(&input->reader, more));
    if (!*more && input->chunk_left > 0)
        return FAIL_AS(ERROR_INPUT_RAN_OUT, FAIL_INPUT,
                       "input ends %" PRIu64 " rows before the end of its chunk",
                       input->chunk_left);
    input->is_midway = *more;
    return OK;
}

const ColumnView *input_take_views(Input *input, size_t rows, size_t *first) {
    for (size_t i = 0; !input->has_views && i < input->count; i++)
        input->views[i] = column_view(input->block.columns[i]);
    input->has_views = true;
    *first = input->block.rows - input->rows_left;
    input_advance(input, rows);
    return input->views;
}

/* Steps over the whole rows that have arrived. What is wrong with the next is found in its turn. */
static size_t check_arrived_rows(Input *input, size_t most) {
    Reader *reader = &input->reader;
    Reader arrived = reader_from_memory((Slice){reader->at, reader_available(reader)});
    for (size_t rows = 0; rows < most; rows++) {
        for (size_t i = 0; i < input->count; i++)
            if (UNLIKELY(value_check(&arrived, input->columns[i].type) != OK))
                return rows;
        reader->at = arrived.at;
    }
    return most;
}

static Status gather_row_binary(Input *input, size_t most, ColumnBuilder *builders) {
    TRY(input_take_row(input));
    Reader *reader = &input->reader;
    Cursor at = reader->mark;
    builders_read_rows(builders, input->count, &at, 1);
    size_t left = most - 1 < input->rows_left ? most - 1 : input->rows_left;
    size_t rows =
        builders_read_unchecked_rows(builders, input->count, &reader->at, reader->end, left);
    if (rows == 0) {
        rows = check_arrived_rows(input, left);
        builders_read_rows(builders, input->count, &at, rows);
    }
    input_advance(input, rows);
    input_end_uncounted_block(input);
    return OK;
}

Status input_gather(Input *input, size_t most, ColumnBuilder *builders) {
    if (!input->is_columnar)
        return gather_row_binary(input, most, builders);
    size_t rows = input->rows_left < most ? input->rows_left : most;
    for (size_t i = 0; i < input->count; i++)
        builders_read_rows(&builders[i], 1, &input->columns[i].at, rows);
    input_advance(input, rows);
    return OK;
}

void input_trim(Input *input) {
    if (input_offers_views(input))
        input->named = NULL;
    native_block_free(&input->block);
    buffer_free(&input->pieces.arrays);
    reader_mark(&input->reader);
    reader_trim(&input->reader);
    for (size_t i = 0; i < input->count; i++)
        buffer_free(&input->columns[i].scratch);
}
