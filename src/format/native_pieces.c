#include "chudf/format/native_pieces.h"

#include "chudf/columns/family.h"
#include "chudf/types/layout.h"

/* A piece stays in the processor's cache while it is used. */
enum { FEWEST_ROWS = 4096, PIECE_BYTES = 64 << 10 };

bool pieces_suit(const FieldList *fields, size_t rows) {
    for (size_t i = 0; i + 1 < fields->count; i++)
        if (!column_type_is_flat(fields->items[i].type))
            return false;
    const Type *last = fields->items[fields->count - 1].type;
    return rows >= FEWEST_ROWS && (column_type_is_flat(last) || array_item_width(last));
}

Status pieces_open(NativePieces *pieces, Reader *reader, const Type *type, size_t rows) {
    pieces->type = type;
    pieces->rows_owed = rows;
    pieces->elements = 0;
    pieces->offsets = reader_since_mark(reader);
    if (type->kind != TYPE_ARRAY)
        return OK;
    size_t elements;
    Column offsets = {0};
    return offsets_read(&(Reading){.reader = reader}, &offsets, rows, array_item_width(type),
                        &elements);
}

static Status take_fixed(const NativePieces *pieces, Reader *reader, size_t *rows) {
    size_t width = pieces->type->width;
    TRY(reader_need(reader, width));
    size_t arrived = reader_available(reader) / width;
    *rows = arrived < pieces->rows_owed ? arrived : pieces->rows_owed;
    return reader_skip(reader, *rows * width);
}

static Status take_strings(const NativePieces *pieces, Reader *reader, size_t *rows) {
    Slice text;
    size_t taken = 0;
    size_t until = reader_since_mark(reader) + PIECE_BYTES;
    do {
        TRY(reader_string(reader, &text));
        size_t most = pieces->rows_owed - ++taken;
        taken += strings_skip_arrived(reader, most < FEWEST_ROWS ? most : FEWEST_ROWS);
    } while (taken < pieces->rows_owed && reader_available(reader) > PIECE_BYTES &&
             reader_since_mark(reader) < until);
    *rows = taken;
    return OK;
}

static Status take_arrays(NativePieces *pieces, Reader *reader, size_t *rows) {
    size_t width = array_item_width(pieces->type);
    uint64_t first_end = load_unsigned(reader->mark + pieces->offsets, 8);
    TRY(reader_need(reader, (first_end - pieces->elements) * width));
    Buffer *out = &pieces->arrays;
    Cursor ends = reader->mark + pieces->offsets;
    size_t taken = 0;
    for (out->size = 0; taken < pieces->rows_owed && out->size < PIECE_BYTES; taken++) {
        size_t count = load_unsigned(ends + 8 * taken, 8) - pieces->elements;
        if (count * width > reader_available(reader))
            break;
        buffer_put_leb128(out, count);
        buffer_put_slice(out, (Slice){cursor_take(&reader->at, count * width), count * width});
        pieces->elements += count;
    }
    pieces->offsets += 8 * taken;
    *rows = taken;
    return OK;
}

Status pieces_take(NativePieces *pieces, Reader *reader, Cursor *values, size_t *rows) {
    size_t start = reader_since_mark(reader);
    bool is_array = pieces->type->kind == TYPE_ARRAY;
    TRY(is_array              ? take_arrays(pieces, reader, rows)
        : pieces->type->width ? take_fixed(pieces, reader, rows)
                              : take_strings(pieces, reader, rows));
    *values = is_array ? pieces->arrays.data : reader->mark + start;
    pieces->rows_owed -= *rows;
    return OK;
}
