#include "chudf/format/header.h"

#include "chudf/types/parse.h"

#include <ctype.h>
#include <inttypes.h>

Status chunk_header_read(Reader *reader, uint64_t *rows) {
    enum { MOST_DIGITS = 18 };
    uint64_t count = 0;
    for (int digits = 0;; digits++) {
        uint8_t byte;
        Status status = reader_byte(reader, &byte);
        if (status == FAIL_INPUT)
            error_append(" inside the chunk header");
        TRY(status);
        if (byte == '\n' && digits > 0)
            break;
        if (byte < '0' || byte > '9' || digits == MOST_DIGITS)
            return FAIL(FAIL_INPUT, EXPECTED_CHUNK_HEADER);
        count = count * 10 + (byte - '0');
    }
    *rows = count;
    return OK;
}

Status chunk_header_refuse(const Reader *reader, size_t columns) {
    const uint8_t *at = reader->at;
    while (at < reader->end && isdigit(*at))
        at++;
    if (at == reader->at || at == reader->end || *at != '\n' || *reader->at == columns)
        return OK;
    return FAIL(FAIL_INPUT,
                "the input starts with a chunk header; add --chunk-header to the command");
}

Status header_check_count(uint64_t sent, size_t declared) {
    if (sent == declared)
        return OK;
    return FAIL(FAIL_INPUT, "the input has %" PRIu64 " column%s, but the function takes %zu", sent,
                sent == 1 ? "" : "s", declared);
}

/* A type's binary code passes for a length, and waiting for that many bytes would stall a pool.
 * So the name's first letters are checked as they arrive. */
static Status read_type_name(Reader *reader, Slice *name) {
    enum { SHORTEST_NAME = 4, LETTERS_CHECKED = 3 };
    TRY(reader_need(reader, 1));
    bool is_text = reader->at[0] >= SHORTEST_NAME;
    for (size_t i = 1; is_text && reader->at[0] < 0x80 && i <= LETTERS_CHECKED; i++) {
        TRY(reader_need(reader, i + 1));
        uint8_t letter = i == 1 ? reader->at[i] : reader->at[i] & ~0x20;
        is_text = letter >= 'A' && letter <= 'Z';
    }
    return is_text ? reader_string(reader, name) : FAIL(FAIL_INPUT, "the type is not a name");
}

Status header_read_type(Reader *reader, const char *setting, const Type **type) {
    Slice name;
    Status status = read_type_name(reader, &name);
    /* Also after a stall: the bytes of a small block can all be letters. */
    if (status == FAIL_INPUT && !reader->ended)
        error_hint("if the query sets %s, add SETTINGS %s = 0", setting, setting);
    TRY(status);
    return type_parse(name, type) == OK ? OK : FAIL_INPUT;
}

static Status read_fields(Reader *reader, Format format, size_t count, FieldList *fields) {
    uint64_t sent;
    TRY(reader_leb128(reader, &sent));
    TRY(header_check_count(sent, count));
    for (size_t i = 0; i < count; i++) {
        Slice name;
        TRY(reader_string(reader, &name));
        field_list_add(fields, slice_copy(name), NULL);
    }
    for (size_t i = 0; format == FORMAT_ROW_BINARY_WITH_NAMES_AND_TYPES && i < count; i++)
        TRY(header_read_type(reader, "output_format_binary_encode_types_in_binary_format",
                             &fields->items[i].type));
    return OK;
}

Status header_read(Reader *reader, Format format, size_t count, FieldList *fields) {
    field_list_free(fields);
    Status status = read_fields(reader, format, count, fields);
    if (status == FAIL_INPUT)
        error_prepend("the %s header: ", format_name(format));
    return status;
}

static bool pads_type_names;

void header_pad_type_names(void) { pads_type_names = true; }

void header_put_type(Buffer *out, const Type *type) {
    enum { MORE = 0x80 };
    Slice name = slice_of(type->name);
    if (pads_type_names && name.size < MORE) {
        buffer_put_byte(out, (uint8_t)(MORE | name.size));
        buffer_put_byte(out, 0);
        buffer_put_slice(out, name);
    } else {
        buffer_put_string(out, name);
    }
}

void header_write(Buffer *out, Format format, const Field *fields, size_t count) {
    buffer_put_leb128(out, count);
    for (size_t i = 0; i < count; i++)
        buffer_put_string(out, slice_of(fields[i].name));
    for (size_t i = 0; format == FORMAT_ROW_BINARY_WITH_NAMES_AND_TYPES && i < count; i++)
        header_put_type(out, fields[i].type);
}
