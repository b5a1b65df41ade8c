#include "text_format.h"

static void fuzz(Slice input) {
    static const char *const FORMATS[] = {"CSV", "CSVWithNames", "CSVWithNamesAndTypes"};
    fuzz_formats(input, FORMATS, COUNT_OF(FORMATS));
}
