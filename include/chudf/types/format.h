/* The names of the wire formats. */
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
    FORMAT_JSON_EACH_ROW,
} Format;

/* Ignores case, as ClickHouse does. The failure, FAIL_USAGE, lists the formats. */
MUST_USE Status format_parse(const char *name, Format *format);
const char *format_name(Format format);

static inline bool format_is_text(Format format) { return format >= FORMAT_TAB_SEPARATED; }

/* Whether the rows follow one header, which a pool repeats for every block. */
static inline bool format_has_leading_header(Format format) {
    return format == FORMAT_ROW_BINARY_WITH_NAMES ||
           format == FORMAT_ROW_BINARY_WITH_NAMES_AND_TYPES;
}
