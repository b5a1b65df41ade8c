#include "chudf/text/write.h"

#include "chudf/base/limits.h"
#include "chudf/base/memory.h"
#include "chudf/base/scanner.h"
#include "chudf/text/scalar.h"
#include "chudf/types/binary.h"
#include "chudf/types/construct.h"
#include "chudf/types/layout.h"

#include <stdlib.h>

static void escape_for_field(Buffer *out, Slice text) { put_escaped(out, text, '\''); }

static const struct {
    const char *null;
    char quote;
    Escaper *escape;
} STYLES[] = {
    [STYLE_LITERAL] = {"NULL", '\'', escape_visibly},
    [STYLE_NESTED] = {"NULL", '\'', escape_for_field},
    [STYLE_JSON] = {"null", '"', escape_for_json},
    [STYLE_ESCAPED] = {NULL_FIELD, 0, escape_for_field},
    [STYLE_BARE] = {NULL_FIELD, 0, NULL},
    [STYLE_RAW] = {NULL_FIELD, 0, NULL},
    [STYLE_CSV] = {NULL_FIELD, '"', escape_for_csv},
};

static ALWAYS_INLINE void put_quote(TextStyle style, Buffer *out) {
    if (STYLES[style].quote)
        buffer_put_byte(out, (uint8_t)STYLES[style].quote);
}

static Status check_raw(Slice text) {
    if (find_special(text.data, slice_end(text), 0, '\t', '\n') == slice_end(text) &&
        !slice_is(text, NULL_FIELD))
        return OK;
    return FAIL(FAIL_FUNCTION, "TabSeparatedRaw cannot hold a tab, a newline or the text \\N in a "
                               "value; use the format TabSeparated");
}

static __attribute__((noinline)) Status write_escaped(Slice text, TextStyle style, Buffer *out) {
    put_quote(style, out);
    if (STYLES[style].escape)
        STYLES[style].escape(out, text);
    else
        buffer_put_slice(out, text);
    put_quote(style, out);
    return style == STYLE_RAW ? check_raw(text) : OK;
}

Status text_write_string(Slice text, TextStyle style, Buffer *out) {
    /* Outside a literal, only a control character, a backslash or a quote needs more than a copy.
     */
    uint8_t quote = (uint8_t)STYLES[style].quote;
    const uint8_t *end = slice_end(text);
    if (style == STYLE_LITERAL ||
        (quote == '"' ? find_special(text.data, end, ' ', '\\', '"')
                      : find_special(text.data, end, ' ', '\\', '\'')) < end)
        return write_escaped(text, style, out);
    size_t quotes = quote != 0;
    uint8_t *start = buffer_reserve(out, text.size + 2);
    out->size += text.size + 2 * quotes;
    start[0] = start[text.size + 1] = quote;
    slice_copy_to(start + quotes, text);
    return OK;
}

/* Writes a value in the style `inner`, and that text as a string in the style `outer`. */
static Status write_as_string(const Type *type, Cursor *at, TextStyle inner, TextStyle outer,
                              Buffer *out) {
    put_quote(outer, out);
    size_t start = out->size;
    TRY(text_write_any(type, at, inner, out));
    if (STYLES[outer].escape)
        escape_from(out, start, STYLES[outer].escape);
    put_quote(outer, out);
    return outer == STYLE_RAW ? check_raw((Slice){out->data + start, out->size - start}) : OK;
}

static Status write_scalar(const Type *type, Cursor *at, TextStyle style, Buffer *out) {
    ScalarText scalar;
    TRY(scalar_write(type, at, style == STYLE_LITERAL, &scalar));
    /* JSON has no NaN or infinity. ClickHouse writes null, but reads them back only from text. */
    if (!type_is_number(type) || (style == STYLE_JSON && type->kind == TYPE_FLOAT &&
                                  !byte_is_digit(slice_end(scalar.text)[-1])))
        return text_write_string(scalar.text, style, out);
    buffer_put_slice(out, scalar.text);
    return OK;
}

static Status write_null(TextStyle style, Buffer *out) {
    buffer_put_text(out, STYLES[style].null);
    return OK;
}

/* What a Nullable, a Variant or a Dynamic holds. In CSV that is one field, even if it is a Tuple.
 */
static Status write_held(const Type *type, Cursor *at, TextStyle style, Buffer *out) {
    return style == STYLE_CSV && type->kind == TYPE_TUPLE
               ? write_as_string(type, at, STYLE_NESTED, style, out)
               : text_write(type, at, style, out);
}

static Status write_member(const Type *type, Cursor *at, TextStyle style, Buffer *out) {
    bool is_dynamic = type->kind == TYPE_DYNAMIC;
    uint8_t index = is_dynamic ? 0 : cursor_byte(at);
    if (index == VARIANT_NULL)
        return write_null(style, out);
    const Type *member = is_dynamic ? type_take_binary(at) : type_child(type, index);
    if (member->kind == TYPE_NOTHING)
        return write_null(style, out);
    if (style == STYLE_CSV && member->kind == TYPE_TUPLE)
        return FAIL(FAIL_FUNCTION, "ClickHouse reads no Tuple in a %s from CSV; use another format",
                    is_dynamic ? "Dynamic" : "Variant");
    size_t start = out->size;
    TRY(text_write(member, at, style, out));
    if (style == STYLE_LITERAL) {
        buffer_put_text(out, "::");
        put_visible(out, slice_of(member->name));
    } else if (is_dynamic && member->kind == TYPE_FLOAT) {
        const uint8_t *first = out->data + start, *end = out->data + out->size;
        if (skip_digits(first + (*first == '-'), end) == end)
            buffer_put_text(out, ".0"); /* Without a point, ClickHouse would read an integer. */
    }
    return OK;
}

static Status write_array(const Type *type, Cursor *at, TextStyle style, Buffer *out) {
    const Type *element = type_child(type, 0);
    buffer_put_byte(out, '[');
    for (uint64_t i = 0, count = cursor_leb128(at); i < count; i++) {
        if (i)
            buffer_put_byte(out, ',');
        TRY(text_write(element, at, style, out));
    }
    buffer_put_byte(out, ']');
    return OK;
}

static Status write_key(Slice key, TextStyle style, Buffer *out) {
    TRY(text_write_string(key, style, out));
    buffer_put_byte(out, ':');
    return OK;
}

static Status write_tuple(const Type *type, Cursor *at, TextStyle style, Buffer *out) {
    bool is_object = style == STYLE_JSON && type_has_field_names(type);
    const char *brackets = is_object ? "{}" : style == STYLE_JSON ? "[]" : "()";
    if (style != STYLE_CSV)
        buffer_put_byte(out, (uint8_t)brackets[0]);
    for (size_t i = 0; i < type->child_count; i++) {
        if (i)
            buffer_put_byte(out, ',');
        if (is_object)
            TRY(write_key(slice_of(type->children[i].name), style, out));
        TRY(text_write(type_child(type, i), at, style, out));
    }
    if (style != STYLE_CSV)
        buffer_put_byte(out, (uint8_t)brackets[1]);
    return OK;
}

static Status write_map(const Type *type, Cursor *at, TextStyle style, Buffer *out) {
    const Type *key = type_child(type, 0);
    buffer_put_byte(out, '{');
    for (uint64_t i = 0, count = cursor_leb128(at); i < count; i++) {
        if (i)
            buffer_put_byte(out, ',');
        TRY(style == STYLE_JSON ? write_as_string(key, at, STYLE_BARE, style, out)
                                : text_write(key, at, style, out));
        buffer_put_byte(out, ':');
        TRY(text_write(type_child(type, 1), at, style, out));
    }
    buffer_put_byte(out, '}');
    return OK;
}

typedef struct Path {
    Slice rest; /* What the objects around it have not named. */
    const Type *type;
    Cursor value;
} Path;

/* A dot sorts first, which keeps the paths of one object together. */
static int compare_paths(const void *first, const void *second) {
    Slice a = ((const Path *)first)->rest, b = ((const Path *)second)->rest;
    for (size_t i = 0; i < a.size && i < b.size; i++)
        if (a.data[i] != b.data[i])
            return a.data[i] == '.' || (b.data[i] != '.' && a.data[i] < b.data[i]) ? -1 : 1;
    return (a.size > b.size) - (a.size < b.size);
}

/* Dotted paths become objects `levels` deep. Like ClickHouse, writes the key a twice for a and a.b.
 */
static Status write_paths(Path *path, const Path *end, int levels, TextStyle style, Buffer *out) {
    buffer_put_byte(out, '{');
    for (const Path *first = path; path < end;) {
        if (path > first)
            buffer_put_byte(out, ',');
        Slice name = path->rest;
        const uint8_t *dot = levels ? memchr(name.data, '.', name.size) : NULL;
        TRY(write_key(dot ? slice_between(name.data, dot) : name, style, out));
        if (!dot) {
            TRY(text_write(path->type, &path->value, style, out));
            path++;
            continue;
        }
        Path *inner = path;
        size_t size = (size_t)(dot + 1 - name.data);
        for (; path < end && slice_starts_with(path->rest, (Slice){name.data, size}); path++)
            path->rest = (Slice){path->rest.data + size, path->rest.size - size};
        TRY(write_paths(inner, path, levels - 1, style, out));
    }
    buffer_put_byte(out, '}');
    return OK;
}

/* JSON text drops the type of each path, so a literal is a map of paths instead. */
static Status write_json(const Type *type, Cursor *at, TextStyle style, Buffer *out) {
    if (style != STYLE_JSON && style != STYLE_LITERAL)
        return write_as_string(type, at, STYLE_JSON, style, out);
    const Type *dynamic;
    TRY(type_dynamic(DEFAULT_DYNAMIC_TYPES, &dynamic));
    size_t count = cursor_leb128(at);
    Path *paths = NEW(Path, count);
    for (size_t i = 0; i < count; i++) {
        Slice name = cursor_string(at);
        const Field *typed = type_find_path(type, name);
        paths[i] = (Path){name, typed ? typed->type : dynamic, *at};
        value_take(at, paths[i].type);
    }
    if (style == STYLE_JSON)
        qsort(paths, count, sizeof *paths, compare_paths);
    Status status =
        write_paths(paths, paths + count, style == STYLE_JSON ? MAX_NESTING : 0, style, out);
    free(paths);
    return status;
}

static Status write_container(const Type *type, Cursor *at, TextStyle style, Buffer *out) {
    if (style == STYLE_CSV ? type->kind != TYPE_TUPLE && type->kind != TYPE_QBIT
                           : style == STYLE_RAW)
        return write_as_string(type, at, STYLE_NESTED, style, out);
    if (style >= STYLE_ESCAPED && (style != STYLE_CSV || type->kind == TYPE_QBIT))
        style = STYLE_NESTED;
    return (type->kind == TYPE_TUPLE ? write_tuple
            : type->kind == TYPE_MAP ? write_map
                                     : write_array)(type, at, style, out);
}

Status text_write_any(const Type *type, Cursor *at, TextStyle style, Buffer *out) {
    switch (type->kind) {
    case TYPE_NOTHING:
        return write_null(style, out);
    case TYPE_NULLABLE:
        return cursor_byte(at) ? write_null(style, out)
                               : write_held(type_child(type, 0), at, style, out);
    case TYPE_LOW_CARDINALITY:
        return text_write(type_child(type, 0), at, style, out);
    case TYPE_VARIANT:
    case TYPE_DYNAMIC:
        return write_member(type, at, style, out);
    case TYPE_JSON:
        return write_json(type, at, style, out);
    default:
        return (type_is_scalar(type) ? write_scalar : write_container)(type, at, style, out);
    }
}
