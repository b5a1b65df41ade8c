#include "chudf/text/quoting.h"

#include "chudf/base/bytes.h"
#include "chudf/base/scanner.h"
#include "chudf/base/utf8.h"

#include <stdlib.h>

void escape_for_csv(Buffer *out, Slice text) {
    for (const uint8_t *at = text.data, *end = slice_end(text);; at++) {
        const uint8_t *start = at;
        at = find_special(at, end, 0, '"', '"');
        buffer_put_slice(out, slice_between(start, at));
        if (at == end)
            return;
        buffer_append(out, "\"\"", 2);
    }
}

void escape_for_json(Buffer *out, Slice text) {
    static const char LETTERS[128] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                      ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't'};
    for (const uint8_t *at = text.data, *end = slice_end(text);; at++) {
        const uint8_t *start = at;
        at = find_special(at, end, ' ', '"', '\\');
        buffer_put_slice(out, slice_between(start, at));
        if (at == end)
            return;
        if (LETTERS[*at])
            buffer_append(out, (char[]){'\\', LETTERS[*at]}, 2);
        else
            buffer_printf(out, "\\u%04x", *at);
    }
}

void put_json_key(Buffer *out, Slice key) {
    buffer_put_byte(out, '"');
    escape_for_json(out, key);
    buffer_put_text(out, "\":");
}

/* Controls, spaces other than the plain one, and characters that only steer the layout. */
static bool is_invisible(int32_t code) {
    static const int32_t RANGES[][2] = {
        {UTF8_INVALID, 0x1F}, {0x7F, 0xA0},     {0xAD, 0xAD},       {0x61C, 0x61C},
        {0x1680, 0x1680},     {0x180E, 0x180E}, {0x2000, 0x200F},   {0x2028, 0x202F},
        {0x205F, 0x206F},     {0x3000, 0x3000}, {0xE000, 0xF8FF},   {0xFEFF, 0xFEFF},
        {0xFFF0, 0xFFFB},     {0xFFFE, 0xFFFF}, {0xE0000, 0x10FFFF}};
    for (size_t i = 0; i < COUNT_OF(RANGES) && code >= RANGES[i][0]; i++)
        if (code <= RANGES[i][1])
            return true;
    return false;
}

void put_visible(Buffer *out, Slice text) {
    for (const uint8_t *at = text.data, *end = slice_end(text); at < end;) {
        const uint8_t *start = at;
        if (!is_invisible(utf8_take(&at, end)))
            buffer_put_slice(out, slice_between(start, at));
        else
            for (; start < at; start++)
                buffer_printf(out, "\\x%02X", *start);
    }
}

void escape_visibly(Buffer *out, Slice text) {
    size_t start = out->size;
    put_escaped(out, text, '\'');
    escape_from(out, start, put_visible);
}

void escape_from(Buffer *out, size_t start, Escaper *escape) {
    size_t size = out->size - start;
    char *copy = slice_copy((Slice){buffer_slice(out).data + start, size});
    out->size = start;
    escape(out, (Slice){(uint8_t *)copy, size});
    free(copy);
}

void put_shown(Buffer *out, Slice text, size_t most) {
    const uint8_t *end = text.data;
    while (end < slice_end(text) && (size_t)(end - text.data) < most)
        utf8_take(&end, slice_end(text));
    text = slice_between(text.data, end);
    char quote =
        memchr(text.data, '\'', text.size) && !memchr(text.data, '"', text.size) ? '"' : '\'';
    size_t start = out->size;
    put_quoted(out, text, quote);
    escape_from(out, start, put_visible);
}
