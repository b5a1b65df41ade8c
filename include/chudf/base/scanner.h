/* The tokens of ClickHouse's SQL text, and their quoting. Every scan skips spaces and comments
 * first, and every failure is FAIL_USAGE. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/base/error.h"

typedef struct Scanner {
    const uint8_t *at;
    const uint8_t *end;
} Scanner;

Scanner scanner_of(Slice text);

/* The next character, or -1 at the end. */
int scanner_peek(Scanner *scanner);

/* Consumes `token` if it comes next. */
bool scanner_accept(Scanner *scanner, const char *token);
MUST_USE Status scanner_expect(Scanner *scanner, const char *token);
MUST_USE Status scanner_expect_end(Scanner *scanner);

/* Fails with "expected WHAT", quoting what stands there instead. */
MUST_USE Status scanner_expected(Scanner *scanner, const char *what);

/* A letter, a digit or an underscore. */
bool is_word_character(int c);

/* Empty if no word comes next. */
Slice scanner_word(Scanner *scanner);

/* Appends the unescaped content of the text that the next character opens: ', " or `. */
MUST_USE Status scanner_quoted(Scanner *scanner, Buffer *content);

/* Appends all that is left, spaces included, with the escapes of quoted text undone. */
MUST_USE Status scanner_unescape_rest(Scanner *scanner, Buffer *content);

/* Appends a bare or quoted identifier. */
MUST_USE Status scanner_identifier(Scanner *scanner, Buffer *name);

MUST_USE Status scanner_integer(Scanner *scanner, int64_t least, int64_t most, int64_t *value);

/* The inverses of scanner_quoted and scanner_identifier, spelled as ClickHouse spells them. */
void put_quoted(Buffer *out, Slice content, char quote);
void put_identifier(Buffer *out, const char *name);

/* put_quoted without the quotes around the content. */
void put_escaped(Buffer *out, Slice content, char quote);
