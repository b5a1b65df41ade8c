/* The wire formats, by name. */
#pragma once

#include "chudf/base/error.h"

#include <stdbool.h>

typedef enum Format {
    FORMAT_UNSET,
    FORMAT_ROW_BINARY,
    FORMAT_ROW_BINARY_WITH_NAMES,
    FORMAT_ROW_BINARY_WITH_NAMES_AND_TYPES,
    FORMAT_NATIVE,
    FORMAT_TAB_SEPARATED,
    FORMAT_JSON_EACH_ROW, /* The other text formats follow, as rows of the table in format.c. */
} Format;

/* What precedes the rows. A header with types has the names too, so in text this counts lines. */
typedef enum Header { HEADER_NONE, HEADER_NAMES, HEADER_TYPES } Header;

/* How a text format lays out its rows. */
typedef enum Syntax {
    SYNTAX_BINARY,
    SYNTAX_TAB_SEPARATED,
    SYNTAX_RAW,
    SYNTAX_CSV,
    SYNTAX_JSON_OBJECTS,
    SYNTAX_JSON_ARRAYS,
} Syntax;

/* Ignores case, as ClickHouse does. The failure, FAIL_USAGE, lists the formats. */
MUST_USE Status format_parse(const char *name, Format *format);
const char *format_name(Format format);
Header format_header(Format format);
Syntax format_syntax(Format format);

static inline bool format_is_text(Format format) { return format >= FORMAT_TAB_SEPARATED; }

/* Whether the rows follow one header, which a pool repeats for every block. */
static inline bool format_has_leading_header(Format format) {
    return format_header(format) != HEADER_NONE;
}
