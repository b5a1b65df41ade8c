/* JSONEachRow, an object in each line, and JSONCompactEachRow, an array in each. */
#include "chudf/format/text_input.h"
#include "chudf/text/read.h"
#include "chudf/types/literal.h"

static Status skip_value(JsonScanner *json, int depth) {
    JsonToken token = json_value(json);
    if (depth > MAX_JSON_NESTING)
        return refuse_deep_value();
    for (size_t i = 0; token == JSON_ARRAY ? json_next_element(json, i)
                                           : token == JSON_OBJECT && json_next_member(json, i);
         i++)
        TRY(skip_value(json, depth + 1));
    return OK;
}

static Status take_field(TextInput *text, JsonScanner *json, bool has_key) {
    TextField field = {.key = has_key ? json->text : (Slice){0}};
    if (has_key && json->has_escapes) {
        size_t start = text->unescaped.size;
        TRY(put_json_string(json, &text->unescaped));
        field.key = (Slice){text->unescaped.data + start, text->unescaped.size - start};
    }
    const uint8_t *start = json->at;
    TRY(skip_value(json, 0));
    field.text = slice_between(start, json->at);
    text_add_field(text, field);
    return OK;
}

static Status split(TextInput *text, Slice line) {
    const RowLayout *layout = &text->syntax->layout;
    bool has_keys = layout_has_keys(layout);
    Slice row = slice_without(line, " \t");
    text->is_blank = row.size == 0;
    if (text->is_blank)
        return OK;
    if (*row.data != layout->opening)
        return FAIL(FAIL_INPUT, "each line of %s must be one %s, with nothing around them",
                    text->syntax->name, has_keys ? "object" : "array");
    row.size -= slice_end(row)[-1] == ',';       /* ClickHouse, too, allows a comma after a row. */
    buffer_reserve(&text->unescaped, line.size); /* Keys point into it, so it must not move. */
    JsonScanner json = json_scanner(row, TEXT_JSON_EXTENSIONS);
    json_value(&json);
    for (size_t i = 0; (has_keys ? json_next_member : json_next_element)(&json, i); i++)
        TRY(take_field(text, &json, has_keys));
    return json_finish(&json) ? OK : refuse_json(&json, line);
}

static Status read_field(const Type *type, const TextField *field, Buffer *out) {
    return text_read(type, field->text, STYLE_JSON, out);
}

static Status unescape(Slice field, Buffer *out) {
    JsonScanner json = json_scanner(field, TEXT_JSON_EXTENSIONS);
    if (json_value(&json) == JSON_STRING)
        return put_json_string(&json, out);
    buffer_put_slice(out, field);
    return OK;
}

const TextSyntax JSON_OBJECTS_SYNTAX = {
    .name = "JSONEachRow",
    .layout = {STYLE_JSON, '{', ',', '}'},
    .split = split,
    .read = read_field,
};

const TextSyntax JSON_ARRAYS_SYNTAX = {
    .name = "JSONCompactEachRow",
    .field_noun = "value",
    .layout = {STYLE_JSON, '[', ',', ']'},
    .split = split,
    .read = read_field,
    .unescape = unescape,
};
