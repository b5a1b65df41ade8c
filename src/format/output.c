#include "chudf/format/output.h"

#include "chudf/base/memory.h"

#include <stdlib.h>

void output_open(Output *output, Format format, const Wire *wire, const Field *fields,
                 size_t count) {
    size_t buffer_count = wire->is_columnar && count ? count : 1;
    *output = (Output){.format = format,
                       .wire = wire,
                       .fields = fields,
                       .count = count,
                       .values = NEW(Buffer, buffer_count),
                       .stride = wire->is_columnar,
                       .buffer_count = buffer_count,
                       .committed = NEW(size_t, buffer_count)};
}

void output_close(Output *output) {
    for (size_t i = 0; i < output->buffer_count; i++)
        buffer_free(&output->values[i]);
    buffer_free(&output->encoded);
    free(output->values);
    free(output->committed);
}

void output_put_header(Output *output) {
    output->has_header = true;
    if (output->wire->put_header)
        output->wire->put_header(output);
}

void output_roll_back(Output *output) {
    for (size_t i = 0; i < output->buffer_count; i++)
        output->values[i].size = output->committed[i];
}

void output_put_views(Output *output, const ColumnView *views) {
    enum { FEWEST_FOR_A_BLOCK = 256 };
    size_t rows = views[0].rows;
    if (output->wire->put_views && rows >= FEWEST_FOR_A_BLOCK) {
        output->wire->put_views(output, views);
        output->earlier_rows += rows;
        return;
    }
    size_t columns_per_buffer = output->count / output->buffer_count;
    for (size_t i = 0; i < output->buffer_count; i++)
        views_write_rows(&views[i], columns_per_buffer, 0, rows, &output->values[i]);
    output_commit(output, rows);
}

void output_forget_rows(Output *output) {
    for (size_t i = 0; i < output->buffer_count; i++)
        output->values[i].size = output->committed[i] = 0;
    output->earlier_rows += output->rows;
    output->rows = 0;
}

Status output_take(Output *output, Slice *bytes) {
    output_roll_back(output);
    Status status = output->wire->write(output, bytes);
    output->encoded.size = 0;
    return status;
}

static void move_to_new_memory(Buffer *buffer) {
    Slice bytes = buffer_slice(buffer);
    *buffer = (Buffer){0};
    buffer_put_slice(buffer, bytes);
}

void output_leave_heap(Output *output) {
    output_roll_back(output);
    move_to_new_memory(output->values);
    move_to_new_memory(&output->encoded);
}

void output_trim(Output *output) {
    for (size_t i = 0; i < output->buffer_count; i++)
        buffer_trim(&output->values[i]);
    buffer_trim(&output->encoded);
}
