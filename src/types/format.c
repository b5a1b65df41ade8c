#include "chudf/types/format.h"

#include <strings.h>

enum { MOST_NAMES = 4 };

static const struct {
    const char *names[MOST_NAMES]; /* The canonical one first. */
    Header header;
    Syntax syntax;
} FORMATS[] = {
    [FORMAT_UNSET] = {{""}, HEADER_NONE, SYNTAX_BINARY},
    [FORMAT_ROW_BINARY] = {{"RowBinary"}, HEADER_NONE, SYNTAX_BINARY},
    [FORMAT_ROW_BINARY_WITH_NAMES] = {{"RowBinaryWithNames"}, HEADER_NAMES, SYNTAX_BINARY},
    [FORMAT_ROW_BINARY_WITH_NAMES_AND_TYPES] = {{"RowBinaryWithNamesAndTypes"},
                                                HEADER_TYPES,
                                                SYNTAX_BINARY},
    [FORMAT_NATIVE] = {{"Native"}, HEADER_NONE, SYNTAX_BINARY},
    [FORMAT_TAB_SEPARATED] = {{"TabSeparated", "TSV"}, HEADER_NONE, SYNTAX_TAB_SEPARATED},
    [FORMAT_JSON_EACH_ROW] = {{"JSONEachRow", "JSONLines", "JSONL", "NDJSON"},
                              HEADER_NONE,
                              SYNTAX_JSON_OBJECTS},
    {{"TabSeparatedWithNames", "TSVWithNames"}, HEADER_NAMES, SYNTAX_TAB_SEPARATED},
    {{"TabSeparatedWithNamesAndTypes", "TSVWithNamesAndTypes"}, HEADER_TYPES, SYNTAX_TAB_SEPARATED},
    {{"TabSeparatedRaw", "TSVRaw", "Raw"}, HEADER_NONE, SYNTAX_RAW},
    {{"TabSeparatedRawWithNames", "TSVRawWithNames", "RawWithNames"}, HEADER_NAMES, SYNTAX_RAW},
    {{"TabSeparatedRawWithNamesAndTypes", "TSVRawWithNamesAndTypes", "RawWithNamesAndTypes"},
     HEADER_TYPES,
     SYNTAX_RAW},
    {{"CSV"}, HEADER_NONE, SYNTAX_CSV},
    {{"CSVWithNames"}, HEADER_NAMES, SYNTAX_CSV},
    {{"CSVWithNamesAndTypes"}, HEADER_TYPES, SYNTAX_CSV},
    {{"JSONCompactEachRow"}, HEADER_NONE, SYNTAX_JSON_ARRAYS},
    {{"JSONCompactEachRowWithNames"}, HEADER_NAMES, SYNTAX_JSON_ARRAYS},
    {{"JSONCompactEachRowWithNamesAndTypes"}, HEADER_TYPES, SYNTAX_JSON_ARRAYS},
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

Syntax format_syntax(Format format) { return FORMATS[format].syntax; }
