/* Each scalar from and to its text, without quotes or escapes.
 *
 * A literal differs from the text of a format in its times: a bare number is the stored count of
 * days or seconds, and nothing that is written depends on the host's zone. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/base/cursor.h"
#include "chudf/base/float_text.h"
#include "chudf/types/type.h"

static inline bool type_is_number(const Type *type) {
    return type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT || type->kind == TYPE_DECIMAL ||
           type->kind == TYPE_BOOL;
}

static inline bool type_is_string(const Type *type) {
    return type->kind == TYPE_STRING || type->kind == TYPE_FIXED_STRING;
}

static inline bool type_is_scalar(const Type *type) {
    return type->width > 0 || type->kind == TYPE_STRING;
}

/* A numeral, or a word for NaN or infinity. */
bool text_is_number(Slice text);

/* Appends the RowBinary value. The failure's message is only the reason, and may be empty. */
MUST_USE Status scalar_read(const Type *type, Slice text, bool is_literal, Buffer *out);

/* The same for a numeral and an integer, a Decimal or a float. */
MUST_USE Status scalar_read_numeral(const Type *type, const Numeral *numeral, Buffer *out);

typedef struct ScalarText {
    Slice text; /* In `room`, in the value or in the type. */
    uint8_t room[NUMERAL_CAPACITY];
} ScalarText;

/* Fails with FAIL_FUNCTION for a value that has no text. */
MUST_USE Status scalar_write(const Type *type, Cursor *at, bool is_literal, ScalarText *result);

/* The parts of those two for dates and times. */
MUST_USE Status time_read(const Type *type, Slice text, bool is_literal, Buffer *out);
MUST_USE Status time_write(const Type *type, const uint8_t *value, bool is_literal,
                           ScalarText *result);
