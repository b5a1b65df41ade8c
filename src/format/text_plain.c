/* The fast path, which reads scalars and arrays of them straight from the input's bytes. Whatever
 * it does not expect, right or wrong, is left to the general path.
 *
 * Each reader returns the end of its value, or NULL. The byte before `end` is a newline that no
 * value includes, so the byte at any such end can be read. */
#include "chudf/base/json.h"
#include "chudf/base/scanner.h"
#include "chudf/format/text_input.h"
#include "chudf/text/scalar.h"

static bool is_plain(const Type *type) {
    type = type_without_null(type);
    return type->kind == TYPE_ARRAY ? is_plain(type_child(type, 0)) : type_is_scalar(type);
}

bool text_can_be_plain(const TextInput *text) {
    bool has_keys = layout_has_keys(&text->syntax->layout);
    for (size_t i = 0; i < text->declared.count; i++)
        if (!is_plain(text->columns[i].type) || (!has_keys && text->columns[i].place != i))
            return false;
    return text->names.count <= text->declared.count;
}

static ALWAYS_INLINE Cursor take_bytes(Cursor at, Cursor end, Slice expected) {
    return slice_starts_with(slice_between(at, end), expected) ? at + expected.size : NULL;
}

static ALWAYS_INLINE bool is_word_sized_integer(const Type *type) {
    return type->kind == TYPE_INTEGER && type->width <= 8;
}

static ALWAYS_INLINE Cursor read_integer(size_t width, bool is_signed, Cursor at, Cursor end,
                                         TextStyle style, Buffer *out) {
    bool is_negative = *at == '-';
    Cursor digits = at + is_negative;
    uint64_t magnitude;
    at = scan_uint64(digits, end, &magnitude);
    if (UNLIKELY(!at || (style == STYLE_JSON && *digits == '0' && at > digits + 1)))
        return NULL;
    if (UNLIKELY(magnitude >> (8 * width - 1) || is_negative > is_signed) &&
        !magnitude_fits(magnitude, is_negative, width, is_signed))
        return NULL;
    buffer_put_integer(out, is_negative ? -magnitude : magnitude, width);
    return at;
}

static ALWAYS_INLINE bool read_text(const Type *type, Slice text, Buffer *out) {
    if (type->kind != TYPE_STRING)
        return scalar_read(type, text, false, out) == OK;
    buffer_put_string(out, text);
    return true;
}

static Cursor read_escaped_string(Cursor start, Cursor at, Cursor end, Buffer *out) {
    while (*at == '\\' && at[1] >= ' ' && at[1] != 'N')
        at = find_special(at + 2, end, '\r' + 1, '\\', '\\');
    size_t count = buffer_begin_count(out);
    Scanner scanner = {start, at};
    if (scanner_unescape_rest(&scanner, out) != OK)
        return NULL;
    buffer_end_count(out, count, out->size - count - 1);
    return at;
}

static ALWAYS_INLINE Cursor read_bare_text(const Type *type, Cursor start, Cursor end,
                                           TextStyle style, Buffer *out) {
    uint8_t escape = style == STYLE_ESCAPED ? '\\' : '\t';
    Cursor at = find_special(start, end, '\r' + 1, escape, escape);
    if (style == STYLE_ESCAPED && UNLIKELY(*at == '\\'))
        return type->kind == TYPE_STRING ? read_escaped_string(start, at, end, out) : NULL;
    return read_text(type, slice_between(start, at), out) ? at : NULL;
}

/* In a container in CSV, a double quote would end the field. */
static ALWAYS_INLINE Cursor read_quoted_text(const Type *type, Cursor start, Cursor end,
                                             TextStyle style, Buffer *out) {
    uint8_t quote = style == STYLE_CSV ? '"' : '\'';
    if (*start++ != quote)
        return NULL;
    Cursor at = find_special(start, end, '\r' + 1, quote, style == STYLE_CSV ? quote : '\\');
    if (*at != quote || (style == STYLE_NESTED && find_special(start, at, 0, '"', '"') < at))
        return NULL;
    return read_text(type, slice_between(start, at), out) ? at + 1 : NULL;
}

static Cursor read_number(const Type *type, Cursor at, Cursor end, Buffer *out) {
    if (type->kind == TYPE_BOOL) {
        buffer_put_byte(out, *at == 't');
        return take_bytes(at, end, slice_of(*at == 't' ? "true" : "false"));
    }
    Numeral numeral;
    at = numeral_scan(at, end, &numeral);
    return at && scalar_read_numeral(type, &numeral, out) == OK ? at : NULL;
}

static Cursor read_json_scalar(const Type *type, Cursor at, Cursor end, Buffer *out) {
    JsonScanner json = json_scanner(slice_between(at, end), JSON_STRICT);
    JsonToken token = *at > ' ' ? json_value(&json) : JSON_INVALID;
    if (token == JSON_STRING && json.has_escapes && type->kind == TYPE_STRING) {
        size_t count = buffer_begin_count(out);
        Cursor text_end = json_unescape(json.text, buffer_reserve(out, json.text.size));
        if (!text_end)
            return NULL;
        out->size = (size_t)(text_end - out->data);
        buffer_end_count(out, count, out->size - count - 1);
        return json.at;
    }
    if (token == JSON_STRING)
        return !json.has_escapes && read_text(type, json.text, out) ? json.at : NULL;
    return token != JSON_INVALID && type_is_number(type) &&
                   read_number(type, at, end, out) == json.at
               ? json.at
               : NULL;
}

static ALWAYS_INLINE Cursor read_scalar(const Type *type, Cursor at, Cursor end, TextStyle style,
                                        Buffer *out) {
    if (is_word_sized_integer(type) && (style != STYLE_JSON || *at != '"'))
        return read_integer(type->width, type->is_signed, at, end, style, out);
    if (style == STYLE_JSON)
        return read_json_scalar(type, at, end, out);
    if (type->kind != TYPE_STRING && type_is_number(type))
        return read_number(type, at, end, out);
    return style == STYLE_ESCAPED || style == STYLE_RAW
               ? read_bare_text(type, at, end, style, out)
               : read_quoted_text(type, at, end, style, out);
}

static Cursor read_wrapped(const Type *type, Cursor at, Cursor end, TextStyle style, Buffer *out);

static ALWAYS_INLINE Cursor read_value(const Type *type, Cursor at, Cursor end, TextStyle style,
                                       Buffer *out) {
    return type->child_count ? read_wrapped(type, at, end, style, out)
                             : read_scalar(type, at, end, style, out);
}

static ALWAYS_INLINE Cursor read_array_of(const Type *element, Cursor at, Cursor end,
                                          TextStyle style, Buffer *out) {
    if (*at != '[')
        return NULL;
    size_t start = buffer_begin_count(out), count = 0, width = element->width;
    bool is_signed = element->is_signed;
    if (at[1] == ']') {
        at++;
    } else if (is_word_sized_integer(element) && at[1] != '"') {
        for (count = 1;
             (at = read_integer(width, is_signed, at + 1, end, style, out)) && *at == ',';)
            count++;
    } else {
        for (count = 1; (at = read_value(element, at + 1, end, style, out)) && *at == ',';)
            count++;
    }
    buffer_end_count(out, start, count);
    return at && *at == ']' ? at + 1 : NULL;
}

static Cursor read_array(const Type *element, Cursor at, Cursor end, TextStyle style, Buffer *out) {
    if (style == STYLE_JSON)
        return read_array_of(element, at, end, STYLE_JSON, out);
    bool has_quotes = style == STYLE_CSV;
    if (has_quotes && *at++ != '"')
        return NULL;
    at = read_array_of(element, at, end, STYLE_NESTED, out);
    return at && (!has_quotes || *at++ == '"') ? at : NULL;
}

static Cursor read_wrapped(const Type *type, Cursor at, Cursor end, TextStyle style, Buffer *out) {
    if (type->kind == TYPE_ARRAY)
        return read_array(type_child(type, 0), at, end, style, out);
    if (type->kind == TYPE_NULLABLE) {
        Cursor past = style == STYLE_JSON     ? take_bytes(at, end, slice_of("null"))
                      : style == STYLE_NESTED ? take_bytes(at, end, slice_of("NULL"))
                                              : take_bytes(at, end, slice_of(NULL_FIELD));
        buffer_put_byte(out, past != NULL);
        if (past)
            return past;
    }
    return read_value(type_child(type, 0), at, end, style, out);
}

/* Steps over what leads a value. Python's json.dumps puts a space after each comma and colon. */
static ALWAYS_INLINE Cursor take_lead(const TextColumn *column, Cursor at, Cursor end,
                                      TextStyle style) {
    if (style != STYLE_JSON)
        return at;
    at += *at == ' ';
    if (column->key.size && (at = take_bytes(at, end, buffer_slice(&column->key))))
        at += *at == ' ';
    return at;
}

/* Leaves `*column` after the last one that it has touched. */
static ALWAYS_INLINE Cursor read_row(const TextInput *text, RowLayout layout, Cursor at, Cursor end,
                                     TextColumn **column) {
    const TextColumn *last = text->columns + text->declared.count - 1;
    if (layout.style == STYLE_JSON && *at++ != layout.opening)
        return NULL;
    for (;;) {
        TextColumn *own = (*column)++;
        Buffer *out = &own->values->scratch;
        own->start = out->size;
        if (UNLIKELY(!(at = take_lead(own, at, end, layout.style)) ||
                     !(at = read_value(own->type, at, end, layout.style, out))))
            return NULL;
        if (own == last)
            break;
        if (UNLIKELY(*at++ != layout.separator))
            return NULL;
    }
    if (layout.style == STYLE_JSON && *at++ != layout.closing)
        return NULL;
    if (LIKELY(*at == '\n'))
        return at + 1;
    return *at == '\r' && at[1] == '\n' && !text->keeps_last_cr ? at + 2 : NULL;
}

static ALWAYS_INLINE uint64_t read_rows(TextInput *text, TextStyle style, Cursor end,
                                        uint64_t most) {
    RowLayout layout = text->syntax->layout;
    layout.style = style;
    Cursor at = text->input->reader.at;
    uint64_t rows = 0;
    for (; rows < most && at < end; rows++) {
        TextColumn *column = text->columns;
        Cursor next = read_row(text, layout, at, end, &column);
        if (UNLIKELY(!next)) {
            for (; column > text->columns; column--)
                column[-1].values->scratch.size = column[-1].start;
            break;
        }
        at = next;
    }
    text->input->reader.at = at;
    return rows;
}

uint64_t text_read_plain_rows(TextInput *text, const uint8_t *end, uint64_t most) {
    switch (text->syntax->layout.style) {
    case STYLE_ESCAPED:
        return read_rows(text, STYLE_ESCAPED, end, most);
    case STYLE_RAW:
        return read_rows(text, STYLE_RAW, end, most);
    case STYLE_CSV:
        return read_rows(text, STYLE_CSV, end, most);
    default:
        return read_rows(text, STYLE_JSON, end, most);
    }
}
