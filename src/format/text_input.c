/* Splits text input into lines, chunks, headers and blocks of rows. */
#include "chudf/format/text_input.h"

#include "chudf/base/limits.h"
#include "chudf/base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

#define CHUNK_HEADER_ADVICE                                                                        \
    "the input starts with a chunk header; add --chunk-header to the command"

const TextSyntax *text_syntax_of(Format format) {
    static const TextSyntax *const SYNTAXES[] = {
        [SYNTAX_TAB_SEPARATED] = &TAB_SEPARATED_SYNTAX,
        [SYNTAX_RAW] = &RAW_SYNTAX,
        [SYNTAX_CSV] = &CSV_SYNTAX,
        [SYNTAX_JSON_OBJECTS] = &JSON_OBJECTS_SYNTAX,
        [SYNTAX_JSON_ARRAYS] = &JSON_ARRAYS_SYNTAX,
    };
    return SYNTAXES[format_syntax(format)];
}

static void add_columns(TextInput *text, size_t argument) {
    const Field *field = &text->input->declared[argument];
    size_t first = text->declared.count;
    text_add_columns(text->syntax, text_copy(field->name), field->type, &text->declared);
    text->columns = reallocate(text->columns, text->declared.count * sizeof(TextColumn));
    for (size_t i = first; i < text->declared.count; i++) {
        const Type *type = text->declared.items[i].type;
        text->columns[i] =
            (TextColumn){.type = type, .values = &text->input->columns[argument], .place = i};
        text->are_all_text &= type_may_be_any_text(type);
        text->may_all_be_empty &= type_may_be_any_text(type) || type_holds_null(type);
        text->has_qbit |= type_without_null(type)->kind == TYPE_QBIT;
        text->are_all_tuples &= type->kind == TYPE_TUPLE;
    }
}

void text_input_open(Input *input, TextOrigin origin) {
    const TextSyntax *syntax = text_syntax_of(input->format);
    TextInput *text = input->text = NEW(TextInput, 1);
    *text = (TextInput){.input = input,
                        .syntax = syntax,
                        .origin = origin,
                        .expects_bom = true,
                        .are_all_text = true,
                        .may_all_be_empty = true,
                        .are_all_tuples = syntax->splits_tuples};
    for (size_t i = 0; i < input->count; i++)
        add_columns(text, i);
    /* From ClickHouse, it could be the end of a String. */
    text->keeps_last_cr = syntax == &RAW_SYNTAX && !origin.is_file && input->count > 0 &&
                          type_may_be_any_text(input->declared[input->count - 1].type);
}

void text_input_close(Input *input) {
    TextInput *text = input->text;
    if (!text)
        return;
    for (size_t i = 0; i < text->declared.count; i++)
        buffer_free(&text->columns[i].key);
    free(text->columns);
    field_list_free(&text->declared);
    field_list_free(&text->names);
    table_free(&text->by_key, NULL);
    buffer_free(&text->fields);
    buffer_free(&text->unescaped);
    free(text->first_count);
    free(text);
    input->text = NULL;
}

bool text_is_from_clickhouse(TextInput *text) {
    TextOrigin *origin = &text->origin;
    if (origin->may_be_clickhouse && !origin->is_file)
        text->is_from_clickhouse = text->input->chunk_header || origin->may_be_clickhouse();
    origin->may_be_clickhouse = NULL;
    return text->is_from_clickhouse;
}

static Slice arrived(const TextInput *text) {
    return slice_between(text->input->reader.at, text->input->reader.end);
}

/* ClickHouse may start with a String, and that with any bytes. */
static bool may_start_with_text(TextInput *text) {
    const Input *input = text->input;
    return text->syntax->layout.separator == '\t' && !input->chunk_header &&
           !format_has_leading_header(input->format) &&
           type_may_be_any_text(input->declared[0].type) && text_is_from_clickhouse(text);
}

/* False while the bytes so far may yet become a byte order mark. */
static bool skip_bom(TextInput *text) {
    Slice bom = slice_of("\xEF\xBB\xBF");
    Reader *reader = &text->input->reader;
    if (slice_starts_with(arrived(text), bom))
        reader->at += may_start_with_text(text) ? 0 : bom.size;
    else if (!reader->ended && slice_starts_with(bom, arrived(text)))
        return false;
    text->expects_bom = false;
    return true;
}

/* Leaves `*next` NULL unless all of the line has arrived. */
static Status find_line(TextInput *text, Slice *line, Cursor *next) {
    Slice bytes = arrived(text),
          fresh = slice_between(bytes.data + text->scanned, slice_end(bytes));
    Cursor end = text->syntax->find_row_end ? text->syntax->find_row_end(fresh, &text->scan_state)
                                            : memchr(fresh.data, '\n', fresh.size);
    *line = end ? slice_between(bytes.data, end) : bytes;
    if (line->size > MAX_VALUE_BYTES)
        return FAIL(FAIL_INPUT, "a line is longer than the limit of 1 GiB");
    *next = end ? end + 1 : text->input->reader.ended && bytes.size ? slice_end(bytes) : NULL;
    text->scanned = *next ? 0 : bytes.size;
    text->scan_state = *next ? 0 : text->scan_state;
    if (line->size && slice_end(*line)[-1] == '\r' && !text->keeps_last_cr)
        line->size--;
    return OK;
}

static bool parse_count(Slice line, uint64_t *count) {
    enum { MOST_DIGITS = 18 };
    return line.size <= MOST_DIGITS &&
           scan_uint64(line.data, slice_end(line), count) == slice_end(line);
}

static bool has_more_lines_than(Slice bytes, unsigned most) {
    unsigned count = 0;
    for (size_t i = 0; i < bytes.size && count <= most; i++)
        count += bytes.data[i] == '\n' || i + 1 == bytes.size;
    return count > most;
}

static unsigned header_lines_left(const TextInput *text) {
    return format_header(text->input->format) - text->header_lines_read;
}

static COLD Status refuse_chunk_header(Slice line) {
    if (memchr(line.data, 0, line.size))
        return FAIL(FAIL_INPUT, NOT_UTF8);
    Buffer shown = {0};
    put_shown(&shown, line, 40);
    error_set("expected a chunk header (a row count and a newline), but found %s; set "
              "send_chunk_header to 1",
              buffer_text(&shown));
    buffer_free(&shown);
    return FAIL_INPUT;
}

/* Clears `*is_used` if the line belongs to the chunk itself. */
static Status start_chunk(TextInput *text, Slice line, bool *is_used) {
    line = slice_without(line, " \r");
    if (line.size == 0)
        return OK;
    if (text->input->repeats_header)
        text->header_lines_read = 0;
    uint64_t count;
    *is_used = parse_count(line, &count);
    /* For a query without rows, ClickHouse sends the format's header and no chunk header. */
    if (!*is_used && has_more_lines_than(arrived(text), header_lines_left(text)))
        return refuse_chunk_header(line);
    text->owed = *is_used ? count : 0;
    text->is_in_chunk = true;
    return OK;
}

/* The first two lines may show that the input is not what the command says. */
static COLD Status check_start(TextInput *text, Slice line) {
    const Input *input = text->input;
    uint64_t count;
    if (text->lines == 1) {
        /* A lone column can have a number for its name, but then that is its value too. */
        bool is_name = format_header(input->format) == HEADER_NAMES && !text->origin.is_file;
        return is_name && text->first_count && !slice_is(line, text->first_count)
                   ? FAIL(FAIL_INPUT, CHUNK_HEADER_ADVICE)
                   : OK;
    }
    if (!input->chunk_header && !text->first_count && parse_count(line, &count))
        text->first_count = slice_copy(line);
    bool has_utf16_bom = slice_starts_with(line, slice_of("\xFF\xFE")) ||
                         slice_starts_with(line, slice_of("\xFE\xFF"));
    return has_utf16_bom && memchr(line.data, 0, line.size) && !text_is_from_clickhouse(text)
               ? FAIL(FAIL_INPUT, NOT_UTF8)
               : OK;
}

static void count_rows(TextInput *text, uint64_t rows) {
    text->input->rows_left += rows;
    text->owed -= text->is_in_chunk ? rows : 0;
}

static Status read_header_or_row(TextInput *text, Slice line) {
    TRY(text_split(text, line));
    if (header_lines_left(text)) {
        /* ClickHouse ends no name with one, so this input has CRLF. */
        text->keeps_last_cr &= line.size == 0 || slice_end(line)[-1] != '\r';
        return text->is_blank && !text->are_all_tuples ? OK : text_read_header(text, line);
    }
    bool is_row;
    TRY(text_read_row(text, line, &is_row));
    count_rows(text, is_row);
    return OK;
}

static Status read_line(TextInput *text, Slice line, Cursor next) {
    Input *input = text->input;
    if (text->lines < 2)
        TRY(check_start(text, line));
    bool is_used = true;
    Status status = input->chunk_header && !text->is_in_chunk ? start_chunk(text, line, &is_used)
                                                              : read_header_or_row(text, line);
    if (status != OK && text->first_count && input->row + input->rows_left == 0)
        error_append("; perhaps " CHUNK_HEADER_ADVICE);
    TRY(status);
    if (is_used) {
        input->reader.at = next;
        text->lines++;
    }
    return OK;
}

static bool has_whole_chunk(const TextInput *text) {
    return text->is_in_chunk && text->owed == 0 && header_lines_left(text) == 0;
}

static bool expects_rows(const TextInput *text) {
    return text->is_in_chunk == text->input->chunk_header && header_lines_left(text) == 0;
}

/* Reads the lines that have arrived, up to the end of a chunk. A bad line stays unread. */
static Status read_arrived(TextInput *text) {
    if (text->expects_bom && !skip_bom(text))
        return OK;
    Slice bytes = arrived(text);
    Cursor last = memrchr(bytes.data + text->scanned, '\n', bytes.size - text->scanned);
    while (!has_whole_chunk(text)) {
        if (text->is_plain && last && !text->scanned && expects_rows(text)) {
            uint64_t most = text->is_in_chunk ? text->owed : UINT64_MAX;
            count_rows(text, text_read_plain_rows(text, last + 1, most));
            if (has_whole_chunk(text))
                break;
        }
        Slice line;
        Cursor next;
        TRY(find_line(text, &line, &next));
        if (!next)
            return text->input->reader.ended && text->owed
                       ? FAIL(FAIL_INPUT, "input ends %" PRIu64 " rows short of its chunk header",
                              text->owed)
                       : OK;
        TRY(read_line(text, line, next));
    }
    return OK;
}

static Status await_bytes(Input *input) {
    Reader *reader = &input->reader;
    input->holds_part_of_row = input->text->is_in_chunk;
    input->is_midway = input->holds_part_of_row || reader_available(reader) > 0;
    reader_mark(reader);
    Status status = reader_fill(reader, reader_available(reader) + 1);
    return reader->ended ? OK : status;
}

Status text_input_next_block(Input *input, bool *more) {
    TextInput *text = input->text;
    for (size_t i = 0; i < input->count; i++)
        input->columns[i].scratch.size = 0;
    for (;;) {
        /* The rows before a bad line make a block, and the line fails the next one. */
        Status status = read_arrived(text);
        *more = input->rows_left > 0 || has_whole_chunk(text);
        if (*more)
            break;
        if (status != OK || input->reader.ended)
            return status;
        TRY(await_bytes(input));
    }
    text->is_in_chunk &= !has_whole_chunk(text);
    input->chunk_left = text->owed;
    input->holds_part_of_row = text->is_in_chunk;
    for (size_t i = 0; i < input->count; i++)
        input->columns[i].at = buffer_slice(&input->columns[i].scratch).data;
    text->fields.size = text->unescaped.size = 0;
    buffer_trim(&text->fields);
    buffer_trim(&text->unescaped);
    return OK;
}
