/* Reads every function of a descriptor, in the language that `path` ends in. */
#pragma once

#include "fuzz.h"

#include "chudf/descriptor/function.h"

static inline void check_function(const Document *document, const Node *function) {
    FunctionSpec spec = {0};
    if (accepted(function_spec(document, function, &(Script){"/f.py", 0}, &spec), FAIL_USAGE)) {
        REQUIRE(spec.name && spec.format != FORMAT_UNSET && spec.results.count == 1);
        REQUIRE(!spec.code[CODE_FILE] + !spec.code[CODE_MODULE] + !spec.code[CODE_SCRIPT] == 2);
    }
    spec_free(&spec);
}

static inline void fuzz_descriptor(const char *path, Slice input) {
    Document document = {0};
    if (accepted(document_parse(path, input, &document), FAIL_USAGE) &&
        accepted(functions_present(&document), FAIL_USAGE))
        for (const Node *function = NULL; (function = function_next(&document, function));)
            check_function(&document, function);
    document_free(&document);
}
