/* Text as each format escapes it, and as messages show it. */
#pragma once

#include "chudf/base/buffer.h"

#define NULL_FIELD "\\N"

/* Each of these leaves out the quotes around the text. */
typedef void Escaper(Buffer *out, Slice text);
Escaper escape_for_csv, escape_for_json;

/* With its quotes and its colon. */
void put_json_key(Buffer *out, Slice key);

/* As put_escaped in single quotes, but it also spells out invalid UTF-8, and the characters that a
 * terminal would hide or obey. */
Escaper escape_visibly;

/* The same, for text that needs no other escapes. */
Escaper put_visible;

/* Escapes in place all that `out` holds from `start` on. */
void escape_from(Buffer *out, size_t start, Escaper *escape);

/* Text in quotes for a message, which is cut somewhere after `most` bytes. */
void put_shown(Buffer *out, Slice text, size_t most);
