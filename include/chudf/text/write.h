/* RowBinary values into text. */
#pragma once

#include "chudf/base/cursor.h"
#include "chudf/base/numeral.h"
#include "chudf/text/quoting.h"
#include "chudf/types/type.h"

typedef enum TextStyle {
    STYLE_LITERAL, /* SQL, on one line, with a cast for the member of a Variant or Dynamic. */
    STYLE_NESTED,  /* A part of a container in any format but JSON. */
    STYLE_JSON,
    /* In the others a value is a whole field, so text needs no quotes. */
    STYLE_ESCAPED, /* TabSeparated. */
    STYLE_BARE,    /* Without escapes, as a Map's key is before JSON quotes it. */
    STYLE_RAW,     /* The same, but it refuses what TabSeparatedRaw would misread. */
    STYLE_CSV,     /* All but numbers stand in quotes, and a Tuple takes several fields. */
} TextStyle;

/* text_write for a String, and for every type. */
MUST_USE Status text_write_string(Slice text, TextStyle style, Buffer *out);
MUST_USE Status text_write_any(const Type *type, Cursor *at, TextStyle style, Buffer *out);

/* Fails with FAIL_FUNCTION for a value that has no text in that style, leaving a part of it. */
static ALWAYS_INLINE MUST_USE Status text_write(const Type *type, Cursor *at, TextStyle style,
                                                Buffer *out) {
    if (type->kind == TYPE_STRING)
        return text_write_string(cursor_string(at), style, out);
    if (type->kind != TYPE_INTEGER || type->width > 8)
        return text_write_any(type, at, style, out);
    const uint8_t *bytes = cursor_take(at, type->width);
    uint8_t *start = buffer_reserve(out, NUMERAL_CAPACITY);
    uint8_t *end = type->is_signed ? put_int64(start, load_signed(bytes, type->width))
                                   : put_uint64(start, load_unsigned(bytes, type->width));
    out->size += (size_t)(end - start);
    return OK;
}
