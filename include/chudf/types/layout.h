/* How one value lies in RowBinary. Every format turns its input into validated RowBinary values
 * and takes its results in that form, so the converters know no other. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/base/cursor.h"
#include "chudf/base/reader.h"
#include "chudf/types/type.h"

/* The width of an Array's elements, or 0 for any other type and for elements without one. */
static inline size_t array_item_width(const Type *type) {
    return type->kind == TYPE_ARRAY ? type_child(type, 0)->width : 0;
}

MUST_USE Status value_check_compound(Reader *reader, const Type *type);

/* Steps over one value, checking its structure and the limits. After that, a Cursor may read it.
 * Enum numbers are left to the converter. Failures are FAIL_INPUT. */
static inline MUST_USE Status value_check(Reader *reader, const Type *type) {
    Slice text;
    if (type->width)
        return reader_skip(reader, type->width);
    if (type->kind == TYPE_STRING)
        return reader_string(reader, &text);
    return value_check_compound(reader, type);
}

/* value_check for a part, `depth` levels down, of a larger value. Adds its elements that take no
 * bytes to `empty_elements`. */
MUST_USE Status value_check_part(Reader *reader, const Type *type, int depth,
                                 size_t *empty_elements);

void value_skip_compound(Cursor *at, const Type *type);

/* Steps over one validated value and returns its bytes. */
static ALWAYS_INLINE Slice value_take(Cursor *at, const Type *type) {
    Cursor start = *at;
    if (type->width)
        *at += type->width;
    else if (type->kind == TYPE_STRING)
        cursor_string(at);
    else if (array_item_width(type))
        cursor_take(at, cursor_leb128(at) * array_item_width(type));
    else
        value_skip_compound(at, type);
    return (Slice){start, (size_t)(*at - start)};
}

/* Whether a validated value is NULL. */
bool value_is_null(Cursor at, const Type *type);

/* Appends ClickHouse's default value, which is NULL for the types that hold it. */
void value_put_default(Buffer *out, const Type *type);
