#include "chudf/format/breaks.h"

#include "chudf/base/memory.h"
#include "chudf/base/scanner.h"
#include "chudf/types/layout.h"

#include <stdlib.h>

/* ClickHouse shows an unknown aggregate function's name whole, whereas a syntax error is cut at a
 * quote or after 160 bytes. The last space keeps the message from ending in a suffix such as -If.
 */
void break_with_type_name(Buffer *out, const char *message) {
    enum { KEPT_END = 490 }; /* The name may have 1,000 bytes. */
    size_t size = strlen(message);
    char *name = size > (size_t)2 * KEPT_END ? text_format("chudf: %.*s ... %s ", KEPT_END, message,
                                                           message + size - KEPT_END)
                                             : text_format("chudf: %s ", message);
    Buffer type = {0};
    buffer_put_text(&type, "AggregateFunction(");
    put_quoted(&type, slice_of(name), '`');
    buffer_put_byte(&type, ')');
    buffer_put_string(out, buffer_slice(&type));
    buffer_free(&type);
    free(name);
}

enum { UNFINISHED_LEB128 = 0x80 };

/* The start of a one-byte value that needs a second byte, or -1. */
static int unfinished_value(const Type *type) {
    switch (type->kind) {
    case TYPE_LOW_CARDINALITY:
        return unfinished_value(type_child(type, 0));
    case TYPE_TUPLE:
        for (size_t i = 0; i < type->child_count; i++)
            if (type_child(type, i)->min_size)
                return unfinished_value(type_child(type, i));
        return -1;
    case TYPE_NULLABLE:
    case TYPE_VARIANT:
        return type_child(type, 0)->min_size ? 0 : -1;
    case TYPE_STRING:
        return 1;
    default:
        return type->width ? -1 : UNFINISHED_LEB128;
    }
}

void break_with_torn_row(Buffer *out, const Field *fields, size_t count) {
    size_t start = out->size;
    for (size_t i = 0; i < count; i++)
        value_put_default(out, fields[i].type);
    if (out->size > start + 1) {
        out->size--;
        return;
    }
    int byte = unfinished_value(fields[0].type);
    out->size = start;
    if (byte >= 0)
        buffer_put_byte(out, (uint8_t)byte);
}

/* CSV quotes what it cannot read only if that stands in quotes. */
static void put_one_field(Buffer *out, const char *message) {
    enum { LONGEST = 400 };
    if (!*message)
        return;
    buffer_put_byte(out, '"');
    for (size_t i = 0; message[i] && i < LONGEST; i++)
        buffer_put_byte(out, strchr("\t\r\n\"\\", message[i]) ? ' ' : (uint8_t)message[i]);
    buffer_put_byte(out, '"');
}

/* Each separator makes one more field, with tabs as with commas. */
static void put_line(Buffer *out, const char *message, size_t fields) {
    for (size_t i = 0; i < fields; i++) {
        put_one_field(out, message);
        buffer_put_text(out, i + 1 < fields ? "\t," : "\n");
    }
}

/* The last two lines differ in their number of fields, so they can be neither two rows nor a header
 * and a row. The first is too long for a likely row, because a pool may read no further. ClickHouse
 * quotes the text at which it gives up, which is the message wherever that is. */
void break_with_lines(Buffer *out, Header owed, const char *message) {
    enum { UNLIKELY_COLUMNS = 61 };
    for (unsigned i = 0; i < owed; i++)
        put_line(out, message, 1);
    put_line(out, message, UNLIKELY_COLUMNS);
    put_line(out, message, UNLIKELY_COLUMNS + 2);
}

/* In RowBinary, 0xFF is a NULL flag, part of a fixed-width value, or a length that is too large.
 * The number of bytes is a prime, so rows of a fixed width end torn unless that width is 1 or the
 * prime itself. If the last byte is read as a NULL flag, it promises a value that never comes. */
void break_any_format(Buffer *out, const Field *fields, size_t count) {
    enum { PRIME = 509 };
    size_t width = 0;
    bool is_fixed = true;
    for (size_t i = 0; i < count; i++) {
        width += fields[i].type->width;
        is_fixed &= fields[i].type->width > 0;
    }
    if (is_fixed && (width == 1 || width == PRIME)) {
        break_with_torn_row(out, fields, count);
        return;
    }
    Buffer lines = {0};
    break_with_lines(&lines, HEADER_NONE, "");
    memset(buffer_extend(out, PRIME - lines.size - 1), 0xFF, PRIME - lines.size - 1);
    buffer_put_slice(out, buffer_slice(&lines));
    buffer_put_byte(out, 0);
    buffer_free(&lines);
}
