/* Text does not say which member of a Variant or a Dynamic it is. The choice is the first member
 * that would write the same text again, or else the first that reads it. */
#include "chudf/text/node.h"
#include "chudf/text/read.h"
#include "chudf/text/scalar.h"
#include "chudf/types/construct.h"
#include "chudf/types/layout.h"

#include <stdlib.h>

typedef struct Choice {
    const Type *type;
    Node node; /* In the style of a field, the text of all of it. */
    TextStyle style;
    bool puts_numbers_last;
    const Type *members[VARIANT_NULL];
    uint8_t order[VARIANT_NULL];
    size_t count;
} Choice;

static int rank_of_kind(const Type *type, TextStyle style) {
    static const TypeKind PREFERENCE[] = {
        TYPE_BOOL, TYPE_INTEGER, TYPE_DECIMAL, TYPE_FLOAT, TYPE_DATE,         TYPE_DATETIME,
        TYPE_TIME, TYPE_UUID,    TYPE_IPV4,    TYPE_IPV6,  TYPE_ENUM,         TYPE_ARRAY,
        TYPE_QBIT, TYPE_TUPLE,   TYPE_MAP,     TYPE_JSON,  TYPE_FIXED_STRING, TYPE_STRING};
    if (style == STYLE_LITERAL && type->kind == TYPE_STRING)
        return -1;
    int rank = 0;
    while (rank < (int)COUNT_OF(PREFERENCE) && PREFERENCE[rank] != type->kind)
        rank++;
    return rank;
}

/* Of one kind, the narrower type comes first, or the wider float. Containers go by their parts. */
static int compare_types(const Type *a, const Type *b, TextStyle style) {
    a = type_without_null(a);
    b = type_without_null(b);
    int order = rank_of_kind(a, style) - rank_of_kind(b, style);
    if (!order && a->width != b->width)
        order = (a->width < b->width) == (a->kind == TYPE_FLOAT) ? 1 : -1;
    for (size_t i = 0; !order && i < a->child_count && i < b->child_count; i++)
        order = compare_types(type_child(a, i), type_child(b, i), style);
    return order ? order : (a->child_count > b->child_count) - (a->child_count < b->child_count);
}

static int compare_members(const void *first, const void *second, void *context) {
    const Choice *choice = context;
    uint8_t i = *(const uint8_t *)first, j = *(const uint8_t *)second;
    const Type *a = choice->members[i], *b = choice->members[j];
    int order = choice->puts_numbers_last ? type_is_number(a) - type_is_number(b) : 0;
    if (!order && choice->type->kind == TYPE_VARIANT)
        order = compare_types(a, b, choice->style);
    return order ? order : i - j;
}

static bool writes_same_text(const Choice *choice, const Type *member, Cursor value) {
    Slice field = choice->node.text;
    bool is_field = choice->style >= STYLE_ESCAPED;
    bool is_whole_float = choice->type->kind == TYPE_DYNAMIC && member->kind == TYPE_FLOAT &&
                          field.size >= 2 && memcmp(slice_end(field) - 2, ".0", 2) == 0;
    if (is_field && (member->kind == TYPE_STRING || is_whole_float))
        return true;
    Buffer text = {0};
    Literal tree = {0};
    bool is_same = text_write(member, &value, choice->style, &text) == OK &&
                   (is_field ? slice_equals(buffer_slice(&text), field)
                             : tree_parse(buffer_slice(&text), choice->style, &tree) == OK &&
                                   nodes_equal(node_at(&tree, 0), choice->node));
    literal_free(&tree);
    buffer_free(&text);
    return is_same;
}

static Status choose(Choice *choice, Buffer *out) {
    for (size_t i = 0; i < choice->type->child_count; i++)
        choice->members[choice->count++] = type_child(choice->type, i);
    for (size_t i = 0; i < choice->count; i++)
        choice->order[i] = (uint8_t)i;
    qsort_r(choice->order, choice->count, 1, compare_members, choice);
    /* The first value that could be read stays in `out`, and later attempts follow it. */
    size_t start = out->size;
    for (size_t i = 0; i < choice->count; i++) {
        const Type *member = choice->members[choice->order[i]];
        size_t attempt = out->size;
        buffer_put_slice(out, choice->type->kind == TYPE_DYNAMIC ? member->encoding
                                                                 : (Slice){&choice->order[i], 1});
        size_t value = out->size;
        Status status = choice->style >= STYLE_ESCAPED
                            ? text_read(member, choice->node.text, choice->style, out)
                            : node_read(member, choice->node, choice->style, out);
        if (status == OK && writes_same_text(choice, member, out->data + value)) {
            memmove(out->data + start, out->data + attempt, out->size - attempt);
            out->size -= attempt - start;
            return OK;
        }
        if (status != OK && last_error()->code == ERROR_AMBIGUOUS_TIME) {
            out->size = start;
            return status;
        }
        if (status != OK || attempt > start)
            out->size = attempt;
    }
    return out->size > start ? OK : node_mismatch(choice->node, choice->type, "");
}

Status node_read_member(const Type *type, Node node, TextStyle style, Buffer *out) {
    const Type *member = NULL;
    if (type->kind == TYPE_DYNAMIC ? node.kind == LITERAL_NULL : node_is(node, LITERAL_NULL)) {
        value_put_default(out, type);
        return OK;
    }
    if (type->kind == TYPE_DYNAMIC) {
        TRY(node_infer_type(node, style, &member));
        buffer_put_slice(out, member->encoding);
    }
    for (size_t i = 0; node.cast && !member && i < type->child_count; i++) {
        if (type_child(type, i) == node.cast) {
            member = node.cast;
            buffer_put_byte(out, (uint8_t)i);
        }
    }
    if (!member)
        return choose(&(Choice){.type = type, .node = node, .style = style}, out);
    node.cast = NULL;
    return node_read(member, node, style, out);
}

static void add_guess(Choice *choice, Node node) {
    const Type *guess;
    if (node_infer_type(node, STYLE_NESTED, &guess) == OK && !type_holds_null(guess))
        choice->members[choice->count++] = guess;
}

Status text_read_member(const Type *type, Slice field, TextStyle style, bool had_quotes,
                        Buffer *out) {
    Choice choice = {
        .type = type, .node = node_of_text(field), .style = style, .puts_numbers_last = had_quotes};
    if (type->kind == TYPE_DYNAMIC) {
        Literal tree = {0};
        if (literal_parse(field, &tree) == OK)
            add_guess(&choice, node_at(&tree, 0));
        literal_free(&tree);
        add_guess(&choice, choice.node);
        choice.members[choice.count++] = type_named(slice_of("String"));
    }
    return choose(&choice, out);
}
