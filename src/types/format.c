#include "chudf/types/format.h"

#include <strings.h>

/* Each format's canonical name comes before its aliases. */
static const struct {
    const char *name;
    Format format;
} NAMES[] = {
    {"RowBinary", FORMAT_ROW_BINARY},
    {"RowBinaryWithNames", FORMAT_ROW_BINARY_WITH_NAMES},
    {"RowBinaryWithNamesAndTypes", FORMAT_ROW_BINARY_WITH_NAMES_AND_TYPES},
    {"Native", FORMAT_NATIVE},
    {"TabSeparated", FORMAT_TAB_SEPARATED},
    {"TSV", FORMAT_TAB_SEPARATED},
    {"JSONEachRow", FORMAT_JSON_EACH_ROW},
    {"JSONLines", FORMAT_JSON_EACH_ROW},
    {"NDJSON", FORMAT_JSON_EACH_ROW},
};

Status format_parse(const char *name, Format *format) {
    for (unsigned i = 0; i < COUNT_OF(NAMES); i++) {
        if (strcasecmp(name, NAMES[i].name) == 0) {
            *format = NAMES[i].format;
            return OK;
        }
    }
    return FAIL(FAIL_USAGE,
                "unsupported format %.80s; use RowBinary, RowBinaryWithNames, "
                "RowBinaryWithNamesAndTypes, Native, TabSeparated or JSONEachRow",
                name);
}

const char *format_name(Format format) {
    for (unsigned i = 0; i < COUNT_OF(NAMES); i++)
        if (NAMES[i].format == format)
            return NAMES[i].name;
    return "";
}
