/* Text into RowBinary values. No step goes through a date or a float where that would lose
 * something. Failures are FAIL_INPUT, and leave a part of the value in `out`. */
#pragma once

#include "chudf/text/write.h"

/* The inverse of text_write, for every style up to STYLE_BARE. */
MUST_USE Status text_read(const Type *type, Slice text, TextStyle style, Buffer *out);

MUST_USE Status text_read_null(const Type *type, Buffer *out);

/* A field of a Variant or a Dynamic that is not NULL. If it had quotes, a number comes last. */
MUST_USE Status text_read_member(const Type *type, Slice field, TextStyle style, bool had_quotes,
                                 Buffer *out);

/* A literal from a command line. A shell removes the quotes of 'abc', so text that is the whole
 * literal needs none. */
MUST_USE Status text_read_parameter(const Type *type, Slice text, Buffer *out);

/* The type of such a literal, where none is declared. */
MUST_USE Status text_infer_parameter(Slice text, const Type **type);
