/* TabSeparated, and TabSeparatedRaw, which escapes nothing. */
#include "chudf/base/scanner.h"
#include "chudf/format/text_input.h"
#include "chudf/text/read.h"

static Status split(TextInput *text, Slice line) {
    text->is_blank = slice_without(line, " \t").size == 0;
    for (const uint8_t *at = line.data, *end = slice_end(line);; at++) {
        const uint8_t *start = at;
        at = find_special(at, end, 0, '\t', '\t');
        text_add_field(text, (TextField){.text = slice_between(start, at)});
        if (at == end)
            return OK;
    }
}

static bool is_null(const Type *type, Slice field) {
    return type_holds_null(type) &&
           (slice_is(field, NULL_FIELD) ||
            (slice_without(field, " ").size == 0 && !type_may_be_any_text(type)));
}

static Status read_escaped(const Type *type, const TextField *field, Buffer *out) {
    return is_null(type, field->text) ? text_read_null(type, out)
                                      : text_read(type, field->text, STYLE_ESCAPED, out);
}

static Status read_raw(const Type *type, const TextField *field, Buffer *out) {
    return is_null(type, field->text) ? text_read_null(type, out)
                                      : text_read(type, field->text, STYLE_BARE, out);
}

static Status unescape(Slice field, Buffer *out) {
    Scanner scanner = scanner_of(field);
    return scanner_unescape_rest(&scanner, out);
}

static void advise(const TextInput *text, Slice line) {
    size_t count = text_field_count(text);
    bool are_quoted = true;
    for (size_t i = 0; i < count; i++)
        are_quoted &= slice_starts_with(text_field(text, i)->text, slice_of("\""));
    if (are_quoted)
        error_append("; %s has no quotes around fields", text->syntax->name);
    else if (count == 1 && text->declared.count > 1 && memchr(line.data, ',', line.size))
        error_append("; for commas, use the format CSV");
    else if (count == 1 && text->declared.count > 1 && memchr(line.data, ';', line.size))
        error_append("; %s has tabs between its fields, not semicolons", text->syntax->name);
    else if (text->syntax == &RAW_SYNTAX && count != text->declared.count)
        error_append("; if a value holds a tab or a newline, use the format TabSeparated");
}

const TextSyntax TAB_SEPARATED_SYNTAX = {
    .name = "TabSeparated",
    .field_noun = "tab-separated field",
    .layout = {.style = STYLE_ESCAPED, .separator = '\t'},
    .split = split,
    .read = read_escaped,
    .unescape = unescape,
    .advise = advise,
};

const TextSyntax RAW_SYNTAX = {
    .name = "TabSeparatedRaw",
    .field_noun = "tab-separated field",
    .layout = {.style = STYLE_RAW, .separator = '\t'},
    .keeps_control_bytes = true,
    .split = split,
    .read = read_raw,
    .advise = advise,
};
