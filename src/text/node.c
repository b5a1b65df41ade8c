#include "chudf/text/node.h"

#include "chudf/base/utf8.h"

enum { MOST_SHOWN = 80 };

bool nodes_equal(Node a, Node b) {
    if (a.kind != b.kind || a.cast != b.cast || a.count != b.count || !slice_equals(a.text, b.text))
        return false;
    for (size_t i = 0, count = a.count; i < count; i++) {
        a = i ? node_sibling(a) : node_child(a);
        b = i ? node_sibling(b) : node_child(b);
        if (!nodes_equal(a, b))
            return false;
    }
    return true;
}

static void show(Node node, Buffer *out) {
    const char *brackets = node.kind == LITERAL_ARRAY ? "[]"
                           : node.kind == LITERAL_MAP ? "{}"
                                                      : "()";
    if (node.kind == LITERAL_NULL) {
        buffer_put_text(out, "NULL");
    } else if (node.kind == LITERAL_WORD) {
        buffer_printf(out, "%.*s", SLICE_ARGS(node.text));
    } else if (node.kind == LITERAL_STRING) {
        put_shown(out, node.text, MOST_SHOWN);
    } else {
        buffer_put_byte(out, (uint8_t)brackets[0]);
        Node child = node_child(node);
        for (size_t i = 0; i < node.count && out->size <= MOST_SHOWN; i++) {
            buffer_put_text(out, i == 0 ? "" : node.kind == LITERAL_MAP && i % 2 ? ": " : ", ");
            show(child, out);
            child = node_sibling(child);
        }
        buffer_put_text(out, node.kind == LITERAL_TUPLE && node.count == 1 ? "," : "");
        buffer_put_byte(out, (uint8_t)brackets[1]);
    }
    if (node.cast)
        buffer_printf(out, "::%s", node.cast->name);
}

Status node_mismatch(Node node, const Type *type, const char *reason) {
    Buffer shown = {0};
    show(node, &shown);
    if (shown.size > MOST_SHOWN) {
        for (shown.size = MOST_SHOWN - strlen("..."); utf8_is_continuation(shown.data[shown.size]);)
            shown.size--;
        buffer_put_text(&shown, "...");
    }
    ErrorCode code = reason == last_error()->message ? last_error()->code : ERROR_OTHER;
    error_set("%s is not %s %s%s%s", buffer_text(&shown), strchr("AEI", *type->name) ? "an" : "a",
              type->name, *reason ? ": " : "", reason);
    error_set_code(code);
    buffer_free(&shown);
    return FAIL_INPUT;
}
