/* CSV as ClickHouse has it: all but numbers stand in quotes, and a Tuple takes several fields. */
#include "chudf/format/text_input.h"
#include "chudf/text/read.h"

enum { AT_FIELD_START, IN_BARE_FIELD, IN_QUOTES, AFTER_QUOTE };

static const uint8_t *find_row_end(Slice bytes, int *state) {
    for (const uint8_t *at = bytes.data, *end = slice_end(bytes); at < end; at++) {
        if (*state == IN_QUOTES) {
            if ((at = find_special(at, end, 0, '"', '"')) == end)
                break;
            *state = AFTER_QUOTE;
        } else if (*at == '\n') {
            return at;
        } else if (*at == ',') {
            *state = AT_FIELD_START;
        } else if (*at == '"' && *state != IN_BARE_FIELD) {
            *state = IN_QUOTES;
        } else if (*at != ' ' || *state != AT_FIELD_START) {
            *state = IN_BARE_FIELD;
        }
    }
    return NULL;
}

static const uint8_t *skip_spaces(const uint8_t *at, const uint8_t *end) {
    while (at < end && *at == ' ')
        at++;
    return at;
}

/* Steps from an opening quote past the closing one. */
static Status take_quoted(TextInput *text, const uint8_t **at, const uint8_t *end) {
    Buffer *copy = &text->unescaped;
    size_t start = copy->size;
    for (;;) {
        Slice piece = slice_between(*at + 1, find_special(*at + 1, end, 0, '"', '"'));
        if (slice_end(piece) == end)
            return FAIL(FAIL_INPUT,
                        "input ends inside quotes; write a quote inside a field as \"\"");
        *at = slice_end(piece) + 1;
        bool is_doubled = *at < end && **at == '"';
        if (is_doubled || copy->size > start) {
            buffer_append(copy, piece.data, piece.size + is_doubled);
            piece = (Slice){copy->data + start, copy->size - start};
        }
        if (!is_doubled) {
            text_add_field(text, (TextField){.text = piece, .had_quotes = true});
            *at = skip_spaces(*at, end);
            return OK;
        }
    }
}

static Status take_bare(TextInput *text, const uint8_t **at, const uint8_t *end) {
    const uint8_t *start = *at;
    /* ClickHouse writes a QBit as [1,2], without quotes. */
    if (start < end && *start == '[' && text->has_qbit)
        *at = find_special(start, end, 1, ']', '\r');
    *at = find_special(*at, end, 1, ',', '\r');
    Slice field = slice_without(slice_between(start, *at), " \t");
    if (*at < end && **at == '\0')
        return FAIL(FAIL_INPUT, NOT_UTF8);
    if (slice_starts_with(field, slice_of("\"")))
        return FAIL(FAIL_INPUT, "a tab stands before a quote; put only a comma between fields");
    text_add_field(text, (TextField){.text = field});
    return OK;
}

static Status split(TextInput *text, Slice line) {
    const uint8_t *end = slice_end(line);
    while (end > line.data && end[-1] == '\r')
        end--;
    buffer_reserve(&text->unescaped, line.size); /* Fields point into it, so it must not move. */
    text->is_blank = true;
    for (const uint8_t *at = line.data;; at++) {
        at = skip_spaces(at, end);
        TRY((at < end && *at == '"' ? take_quoted : take_bare)(text, &at, end));
        const TextField *field = text_field(text, text_field_count(text) - 1);
        text->is_blank &= field->text.size == 0 && !field->had_quotes;
        if (at == end)
            return OK;
        if (*at != ',')
            return FAIL(
                FAIL_INPUT,
                "text follows a closing quote, or a carriage return stands outside quotes; "
                "put commas between fields, write a quote inside one as \"\", and end lines "
                "with LF or CRLF");
    }
}

static Status read_field(const Type *type, const TextField *field, Buffer *out) {
    Slice text = field->text;
    if (field->had_quotes && (text.size || type_may_be_any_text(type)))
        return type_has_members(type) ? text_read_member(type, text, STYLE_BARE, true, out)
                                      : text_read(type, text, STYLE_BARE, out);
    if (slice_is(text, NULL_FIELD) || (text.size == 0 && type_holds_null(type)))
        return text_read_null(type, out);
    return text.size == 0 && type->kind == TYPE_TUPLE ? OK : text_read(type, text, STYLE_BARE, out);
}

static void advise(const TextInput *text, Slice line) {
    static const struct {
        char separator;
        const char *name;
    } OTHERS[] = {{';', "semicolons"}, {'\t', "tabs"}, {'|', "bars"}};
    for (size_t i = 0; i < COUNT_OF(OTHERS) && text_field_count(text) != text->declared.count;
         i++) {
        if (memchr(line.data, OTHERS[i].separator, line.size)) {
            error_append("; CSV has commas between its fields, not %s", OTHERS[i].name);
            return;
        }
    }
    for (size_t i = 0; i < text->declared.count; i++) {
        const Type *held = type_without_null(text->columns[i].type);
        if (type_has_members(held) || held->kind == TYPE_TUPLE) {
            error_append("; CSV cannot carry a Tuple inside a Variant, a Dynamic or, up to 26.5, a "
                         "Nullable");
            return;
        }
    }
}

const TextSyntax CSV_SYNTAX = {
    .name = "CSV",
    .field_noun = "comma-separated field",
    .layout = {.style = STYLE_CSV, .separator = ','},
    .keeps_control_bytes = true,
    .splits_tuples = true,
    .find_row_end = find_row_end,
    .split = split,
    .read = read_field,
    .advise = advise,
};
