#include "text_format.h"

static void fuzz(Slice input) {
    static const char *const FORMATS[] = {"TSV", "TSVWithNames", "TSVWithNamesAndTypes",
                                          "Raw", "RawWithNames", "RawWithNamesAndTypes"};
    fuzz_formats(input, FORMATS, COUNT_OF(FORMATS));
}
