#include "chudf/types/format.h"

#include <strings.h>

enum { MOST_NAMES = 4 };

/* A text format needs only its row here, if chudf/_text/syntaxes.py has its syntax. */
static const struct {
    const char *names[MOST_NAMES]; /* The canonical one first. */
    Header header;
} FORMATS[] = {
    [FORMAT_UNSET] = {{""}, HEADER_NONE},
    [FORMAT_ROW_BINARY] = {{"RowBinary"}, HEADER_NONE},
    [FORMAT_ROW_BINARY_WITH_NAMES] = {{"RowBinaryWithNames"}, HEADER_NAMES},
    [FORMAT_ROW_BINARY_WITH_NAMES_AND_TYPES] = {{"RowBinaryWithNamesAndTypes"}, HEADER_TYPES},
    [FORMAT_NATIVE] = {{"Native"}, HEADER_NONE},
    [FORMAT_TAB_SEPARATED] = {{"TabSeparated", "TSV"}, HEADER_NONE},
    {{"TabSeparatedWithNames", "TSVWithNames"}, HEADER_NAMES},
    {{"TabSeparatedWithNamesAndTypes", "TSVWithNamesAndTypes"}, HEADER_TYPES},
    {{"TabSeparatedRaw", "TSVRaw", "Raw"}, HEADER_NONE},
    {{"TabSeparatedRawWithNames", "TSVRawWithNames", "RawWithNames"}, HEADER_NAMES},
    {{"TabSeparatedRawWithNamesAndTypes", "TSVRawWithNamesAndTypes", "RawWithNamesAndTypes"},
     HEADER_TYPES},
    {{"CSV"}, HEADER_NONE},
    {{"CSVWithNames"}, HEADER_NAMES},
    {{"CSVWithNamesAndTypes"}, HEADER_TYPES},
    {{"JSONEachRow", "JSONLines", "JSONL", "NDJSON"}, HEADER_NONE},
    {{"JSONCompactEachRow"}, HEADER_NONE},
    {{"JSONCompactEachRowWithNames"}, HEADER_NAMES},
    {{"JSONCompactEachRowWithNamesAndTypes"}, HEADER_TYPES},
};

Status format_parse(const char *name, Format *format) {
    for (unsigned i = FORMAT_UNSET + 1; i < COUNT_OF(FORMATS); i++) {
        for (unsigned j = 0; j < MOST_NAMES && FORMATS[i].names[j]; j++) {
            if (strcasecmp(name, FORMATS[i].names[j]) == 0) {
                *format = (Format)i;
                return OK;
            }
        }
    }
    return FAIL(
        FAIL_USAGE,
        "unsupported format %.80s; use Native, JSONEachRow, or one of these, alone or WithNames or "
        "WithNamesAndTypes: RowBinary, TabSeparated, TabSeparatedRaw, CSV, JSONCompactEachRow",
        name);
}

const char *format_name(Format format) { return FORMATS[format].names[0]; }

Header format_header(Format format) { return FORMATS[format].header; }
