/* JSON text as the tree of a literal. */
#include "chudf/types/literal.h"

#include "chudf/base/bytes.h"
#include "chudf/base/utf8.h"

Status refuse_deep_value(void) {
    return FAIL(FAIL_USAGE, "the value's nesting is over the limit of %d", MAX_NESTING);
}

Status refuse_json(const JsonScanner *json, Slice text) {
    size_t position = 1;
    for (const uint8_t *at = text.data; at < json->at; position++)
        utf8_take(&at, json->at);
    return FAIL(FAIL_USAGE, "invalid JSON: %s at character %zu", json->problem, position);
}

Status put_json_string(const JsonScanner *json, Buffer *out) {
    const uint8_t *end = json_unescape(json->text, buffer_reserve(out, json->text.size));
    if (!end)
        return FAIL(FAIL_USAGE, "the text holds half of a surrogate pair");
    out->size = (size_t)(end - out->data);
    return OK;
}

static Status add_scalar(const JsonScanner *json, JsonToken token, Literal *literal) {
    LiteralNode node = {.offset = literal->text.size, .next = literal_count(literal) + 1};
    if (token == JSON_STRING) {
        node.kind = LITERAL_STRING;
        TRY(put_json_string(json, &literal->text));
    } else if (token != JSON_NULL && token != JSON_INVALID) {
        node.kind = LITERAL_WORD;
        buffer_put_slice(&literal->text, json->text);
    }
    node.size = literal->text.size - node.offset;
    buffer_append(&literal->nodes, &node, sizeof node);
    return OK;
}

/* The scanner keeps its own problem, for the caller to find. */
static Status add_value(JsonScanner *json, Literal *literal, int depth) {
    JsonToken token = json_value(json);
    if (token != JSON_ARRAY && token != JSON_OBJECT)
        return add_scalar(json, token, literal);
    if (depth >= MAX_JSON_NESTING)
        return refuse_deep_value();
    size_t index = literal_count(literal);
    buffer_put_zeros(&literal->nodes, sizeof(LiteralNode));
    LiteralNode node = {.kind = token == JSON_ARRAY ? LITERAL_ARRAY : LITERAL_MAP};
    for (; token == JSON_ARRAY && json_next_element(json, node.size); node.size++)
        TRY(add_value(json, literal, depth + 1));
    for (; token == JSON_OBJECT && json_next_member(json, node.size); node.size += 2) {
        TRY(add_scalar(json, JSON_STRING, literal));
        TRY(add_value(json, literal, depth + 1));
    }
    node.next = literal_count(literal);
    *literal_node(literal, index) = node;
    return OK;
}

Status literal_parse_json(Slice text, Literal *literal) {
    JsonScanner json = json_scanner(text, TEXT_JSON_EXTENSIONS);
    TRY(add_value(&json, literal, 0));
    return json_finish(&json) ? OK : refuse_json(&json, text);
}
