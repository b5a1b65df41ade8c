#include "fuzz.h"

#include "chudf/types/signature.h"

static void check_children(const YqlType *node) {
    for (size_t i = 0; i < node->child_count; i++) {
        const YqlType *child = &node->children[i];
        REQUIRE(child->family && child->type);
        check_spellings(child->type);
        check_children(child);
    }
}

static void fuzz(Slice input) {
    YqlType callable;
    if (!accepted(signature_parse(input, &callable), FAIL_USAGE))
        return;
    REQUIRE(callable.child_count > 0);
    check_children(&callable);
    signature_free(&callable);
}
