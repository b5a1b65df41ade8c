/* What the files that read text formats share. Failures are FAIL_INPUT. */
#pragma once

#include "chudf/base/table.h"
#include "chudf/format/input.h"
#include "chudf/format/text.h"

#define NOT_UTF8 "the input holds NUL bytes, so it is UTF-16 or binary; save it as UTF-8"

/* A part of a line. In JSON, `text` is the value as it stands. */
typedef struct TextField {
    Slice text;
    Slice key;
    bool had_quotes; /* In CSV, only a field without them can be NULL, or lose its spaces. */
} TextField;

/* What one field is read as: an argument or, in CSV, an element of a Tuple. */
typedef struct TextColumn {
    const Type *type; /* With the zones that a header names. */
    InputColumn *values;
    size_t place; /* Of its field in a line. */
    size_t start; /* Of the current row among `values`. */
    Buffer key;   /* In JSONEachRow, as it leads the value. */
} TextColumn;

typedef struct TextSyntax {
    const char *name;
    const char *field_noun;
    RowLayout layout;
    bool
        keeps_control_bytes; /* ClickHouse writes a NUL or a carriage return in a value as it is. */
    bool splits_tuples;

    /* Optional. The newline that ends a row, or NULL. It goes on from `*state`, which starts as 0.
     */
    const uint8_t *(*find_row_end)(Slice bytes, int *state);

    /* Adds the fields of a line, and sets `is_blank`. */
    Status (*split)(TextInput *text, Slice line);
    Status (*read)(const Type *type, const TextField *field, Buffer *out);

    /* Optional. Appends the text that a field stands for, if that is not its own. */
    Status (*unescape)(Slice field, Buffer *out);

    /* Optional. Appends to the error the likely cause of a line that does not fit. */
    void (*advise)(const TextInput *text, Slice line);
} TextSyntax;

extern const TextSyntax TAB_SEPARATED_SYNTAX, RAW_SYNTAX, CSV_SYNTAX, JSON_OBJECTS_SYNTAX,
    JSON_ARRAYS_SYNTAX;

const TextSyntax *text_syntax_of(Format format);

struct TextInput {
    Input *input;
    const TextSyntax *syntax;
    TextOrigin origin;
    bool is_from_clickhouse;

    FieldList declared; /* The name and type of each of `columns`. */
    TextColumn *columns;
    bool are_all_text;
    bool may_all_be_empty;
    bool has_qbit;
    bool are_all_tuples; /* Tuple() takes no text in CSV. */

    FieldList names; /* As the header or the first row's keys have them, or else empty. */
    Table by_key;    /* Of JSONEachRow's columns. */
    unsigned header_lines_read;

    Buffer fields; /* Of the current line. */
    Buffer unescaped;
    bool is_blank;
    bool follows_blank; /* A blank line may have been a row. */

    bool keeps_last_cr;
    bool has_checked_row; /* A row since the header has shown that it is no header itself. */
    bool is_plain;

    /* The rest is for text_input.c. */
    size_t scanned; /* The bytes of the next line that hold no end of it. */
    int scan_state;
    bool expects_bom;
    uint64_t lines;
    char *first_count; /* The first line, if it could be a chunk header. */
    bool is_in_chunk;
    uint64_t owed;
};

static inline size_t text_field_count(const TextInput *text) {
    return text->fields.size / sizeof(TextField);
}

static inline TextField *text_field(const TextInput *text, size_t index) {
    return (TextField *)(void *)text->fields.data + index;
}

static inline void text_add_field(TextInput *text, TextField field) {
    buffer_append(&text->fields, &field, sizeof field);
}

/* Whether a blank field, or a byte order mark, can be part of a value. */
bool type_may_be_any_text(const Type *type);

/* Adds a column's fields. Takes ownership of `name`. */
void text_add_columns(const TextSyntax *syntax, char *name, const Type *type, FieldList *list);

MUST_USE Status text_input_next_block(Input *input, bool *more);

bool text_is_from_clickhouse(TextInput *text);

/* Splits a line, which has no newline at its end. */
MUST_USE Status text_split(TextInput *text, Slice line);

/* These take a line that was split, and is not blank. */
MUST_USE Status text_read_header(TextInput *text, Slice line);
MUST_USE Status text_place_keys(TextInput *text);

/* Appends the values of a split line to the columns. A blank one may be no row. */
MUST_USE Status text_read_row(TextInput *text, Slice line, bool *is_row);

/* Whether the line has a field for each column, and each can be read. */
bool text_line_fits(TextInput *text);

/* Whether every column's name is among the fields. */
bool text_line_has_names(const TextInput *text);

/* The text of each field, or its key. The caller frees it. */
FieldList text_line_as_names(const TextInput *text, size_t longest);

/* Whether text_read_plain_rows knows every column's type and place. */
bool text_can_be_plain(const TextInput *text);

/* The fast path. It takes rows as ClickHouse writes them, and stops at any other line. */
uint64_t text_read_plain_rows(TextInput *text, const uint8_t *end, uint64_t most);
