#include "text_format.h"

static void fuzz(Slice input) {
    static const char *const FORMATS[] = {"JSONEachRow", "JSONCompactEachRow",
                                          "JSONCompactEachRowWithNames",
                                          "JSONCompactEachRowWithNamesAndTypes"};
    fuzz_formats(input, FORMATS, COUNT_OF(FORMATS));
}
