/* The input is RowBinaryWithNamesAndTypes of one column. */
#include "values.h"

#include "../unit/pieces.h"

static Status read_header(Reader *reader, const Type **type) {
    Slice text;
    TRY(reader_skip(reader, 1));
    TRY(reader_string(reader, &text));
    TRY(reader_string(reader, &text));
    return type_parse(text, type);
}

static void fuzz(Slice input) {
    const Type *type;
    Pieces pieces = pieces_of(input, 1 + input.size % 64);
    Reader reader = reader_from_source(&pieces.source);
    if (read_header(&reader, &type) == OK && type->min_size > 0) {
        Slice values = {input.data + reader_offset(&reader), 0};
        size_t rows = 0;
        for (; accepted(value_check(&reader, type), FAIL_INPUT); rows++) {
            values.size = (size_t)(input.data + reader_offset(&reader) - values.data);
            reader_mark(&reader);
        }
        check_round_trip(type, values, rows);
    }
    reader_free(&reader);
}
