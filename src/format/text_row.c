/* The general path from a line to a row, which also words the errors. */
#include "chudf/base/memory.h"
#include "chudf/format/names.h"
#include "chudf/format/text_input.h"
#include "chudf/text/read.h"
#include "chudf/text/scalar.h"

#include <stdlib.h>

bool type_may_be_any_text(const Type *type) {
    type = type_without_null(type);
    /* A label of spaces alone sorts before all but those that start with a control character. */
    for (size_t i = 0; i < type->label_count; i++) {
        Slice label = type->labels_by_text[i].text;
        if (slice_without(label, " ").size == 0 || *label.data > ' ')
            return slice_without(label, " ").size == 0;
    }
    return type_is_string(type) || type_has_members(type);
}

void text_add_columns(const TextSyntax *syntax, char *name, const Type *type, FieldList *list) {
    if (!syntax->splits_tuples || type->kind != TYPE_TUPLE || type->child_count == 0) {
        field_list_add(list, name, type);
        return;
    }
    for (size_t i = 0; i < type->child_count; i++) {
        const char *element = type->children[i].name;
        text_add_columns(syntax,
                         element ? text_format("%s.%s", name, element)
                                 : text_format("%s.%zu", name, i + 1),
                         type_child(type, i), list);
    }
    free(name);
}

Status text_split(TextInput *text, Slice line) {
    text->fields.size = text->unescaped.size = 0;
    if (!text->syntax->keeps_control_bytes &&
        find_special(line.data, slice_end(line), 1, '\r', '\r') < slice_end(line))
        return FAIL(FAIL_INPUT, "%s",
                    memchr(line.data, 0, line.size)
                        ? NOT_UTF8
                        : "a carriage return stands inside a line; end lines with LF or CRLF, and "
                          "write one in a value as \\r");
    return text->syntax->split(text, line) == OK ? OK : FAIL_INPUT;
}

static const FieldList *names_of_fields(const TextInput *text) {
    return text->names.count ? &text->names : &text->declared;
}

/* Whether a field past the last column is only the trace of a trailing separator. In
 * TabSeparatedRaw from ClickHouse, that would be a tab at the end of a value. */
static bool is_padding(const TextInput *text, const TextField *field) {
    return field->text.size == 0 && !field->had_quotes &&
           (text->syntax != &RAW_SYNTAX || text->origin.is_file);
}

static Status check_count(const TextInput *text) {
    size_t expected = names_of_fields(text)->count, count = text_field_count(text);
    while (count > expected && is_padding(text, text_field(text, count - 1)))
        count--;
    if (count == expected)
        return OK;
    error_set("expected %zu %s%s (", expected, text->syntax->field_noun, expected == 1 ? "" : "s");
    error_append_names(names_of_fields(text));
    error_append("), but the line has %zu", text_field_count(text));
    return FAIL_INPUT;
}

static Status read_fields(TextInput *text) {
    for (size_t i = 0; i < text->declared.count; i++) {
        const TextColumn *column = &text->columns[i];
        Buffer *out = &column->values->scratch;
        Status status =
            column->place == NAME_ABSENT
                ? text_read_null(column->type, out)
                : text->syntax->read(column->type, text_field(text, column->place), out);
        if (status != OK) {
            error_prepend("argument %s: ", text->declared.items[i].name);
            return FAIL_INPUT;
        }
    }
    return OK;
}

bool text_line_fits(TextInput *text) {
    KEEP_ERROR;
    Buffer value = {0};
    bool fits = text_field_count(text) == text->declared.count;
    for (size_t i = 0; fits && i < text->declared.count; i++)
        fits = text->syntax->read(text->columns[i].type, text_field(text, i), &value) == OK;
    buffer_free(&value);
    return fits;
}

/* Spreadsheets pad files with lines of bare separators, and editors with empty ones. */
static bool is_empty_row(TextInput *text) {
    TextStyle style = text->syntax->layout.style;
    if (style == STYLE_JSON || text->are_all_tuples || !text->may_all_be_empty)
        return text->are_all_tuples;
    bool is_lone_column = names_of_fields(text)->count == 1;
    /* ClickHouse writes empty text that way. */
    if (text_field_count(text) > 1 || (is_lone_column && text->are_all_text && style != STYLE_CSV))
        return true;
    text->follows_blank |= is_lone_column;
    text->is_plain &= !is_lone_column;
    return false;
}

static void advise_on_names(const TextInput *text) {
    if (text->names.count)
        error_append("; the names must be in the first line, and only there");
    else
        error_append("; %s has no line of names, so use the format %sWithNames", text->syntax->name,
                     text->syntax->name);
}

/* ClickHouse puts all text in CSV in quotes. */
static bool is_typed_by_people(TextInput *text) {
    bool has_quotes = text->syntax != &CSV_SYNTAX;
    for (size_t i = 0; i < text_field_count(text); i++)
        has_quotes |= text_field(text, i)->had_quotes;
    return !has_quotes ||
           (text->syntax == &CSV_SYNTAX ? text->origin.is_file : !text_is_from_clickhouse(text));
}

static Status read_by_place(TextInput *text, Slice line) {
    if (text->follows_blank)
        return FAIL(FAIL_INPUT,
                    "a blank line may or may not be a row, as there is only one column; delete it, "
                    "or write \\N for NULL%s",
                    text->syntax == &CSV_SYNTAX ? " or \"\" for empty text" : "");
    if (check_count(text) != OK || read_fields(text) != OK) {
        if (text_line_has_names(text))
            advise_on_names(text);
        else if (text->syntax->advise)
            text->syntax->advise(text, line);
        return FAIL_INPUT;
    }
    if (text->has_checked_row || !text_line_has_names(text) || !is_typed_by_people(text))
        return OK;
    error_set("the line holds the names of the columns");
    advise_on_names(text);
    return FAIL_INPUT;
}

Status text_read_row(TextInput *text, Slice line, bool *is_row) {
    *is_row = !text->is_blank || is_empty_row(text);
    if (!*is_row)
        return OK;
    if (layout_has_keys(&text->syntax->layout)) {
        TRY(text_place_keys(text));
        TRY(read_fields(text));
    } else {
        TRY(read_by_place(text, line));
    }
    if (!text->has_checked_row && text_field_count(text) > 0) {
        text->has_checked_row = true;
        text->is_plain = text_can_be_plain(text);
    }
    return OK;
}
