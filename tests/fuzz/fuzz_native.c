/* A block reads the same whole as in pieces, and its values are valid. */
#include "values.h"

#include "../unit/pieces.h"

static void check_blocks(const NativeBlock *block, const NativeBlock *twin) {
    REQUIRE(block->rows == twin->rows && block->fields.count == twin->fields.count);
    for (size_t i = 0; i < block->fields.count; i++) {
        Buffer values = take_rows(block, i), twins = take_rows(twin, i);
        REQUIRE(slice_equals(buffer_slice(&values), buffer_slice(&twins)));
        check_round_trip(block->fields.items[i].type, buffer_slice(&values), block->rows);
        buffer_free(&values);
        buffer_free(&twins);
    }
}

static void fuzz(Slice input) {
    Pieces pieces = pieces_of(input, 1 + input.size % 64);
    Reader whole = reader_from_memory(input), piecewise = reader_from_source(&pieces.source);
    NativeBlock block = {0}, twin = {0};
    for (;;) {
        Status status = native_block_read(&whole, false, &block);
        REQUIRE(native_block_read(&piecewise, true, &twin) == status);
        if (!accepted(status, FAIL_INPUT))
            break;
        REQUIRE(reader_offset(&whole) == reader_offset(&piecewise));
        check_blocks(&block, &twin);
    }
    reader_free(&piecewise);
}
