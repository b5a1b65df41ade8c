/* The entry points over RowBinary values that worker/job*.c calls, chosen by their number of
 * arguments. This header goes when those files do, and with it `is_dense` in batch.h and decode.c
 * and the last function of shared_block.c. */
#pragma once

static inline PyObject *batch_decode_values(const BatchReader *reader, Codec *codec, Slice values,
                                            size_t rows, PyObject *block) {
    ColumnBuilder builder;
    builder_open(&builder, codec->type);
    if (!builder.width)
        builders_read_rows(&builder, 1, &values.data, rows);
    ColumnView view = builder_view(&builder);
    if (builder.width)
        view.data = values.data;
    PyObject *column = batch_decode(reader, codec, &view, 0, rows, reader->is_dense ? block : NULL);
    builder_close(&builder);
    return column;
}

static inline PyObject *batch_decode_split(const BatchReader *reader, Slice offsets, Slice elements,
                                           PyObject *block) {
    const uint64_t *ends = (const uint64_t *)(const void *)offsets.data;
    size_t rows = offsets.size / sizeof *ends - 1;
    ColumnView child = {.width = ends[rows] ? elements.size / ends[rows] : 1,
                        .data = elements.data};
    ColumnView view = {.layout = LAYOUT_ARRAY, .offsets = ends, .children = &child};
    return batch_decode(reader, NULL, &view, 0, rows, block);
}

static inline Status batch_encode_values(Codec *codec, PyObject *column, size_t rows, Buffer *out) {
    ColumnBuilder builder;
    builder_open(&builder, codec->type);
    BatchOutcome outcome = batch_encode(codec, column, rows, &builder, NULL);
    ColumnView view = builder_view(&builder);
    views_write_rows(&view, 1, 0, view.rows, out);
    builder_close(&builder);
    return status_of(outcome == BATCH_DONE);
}

void shared_block_adopt(PyObject *block, void *memory);

#define SEVENTH(a, b, c, d, e, f, g, ...) g
#define batch_decode(...) SEVENTH(__VA_ARGS__, batch_decode, batch_decode_values, )(__VA_ARGS__)
#define batch_encode(...) SEVENTH(__VA_ARGS__, , batch_encode, batch_encode_values, )(__VA_ARGS__)
