/* What every target shares. A target defines `fuzz`. */
#pragma once

#include "chudf/types/binary.h"
#include "chudf/types/parse.h"

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: %s is false; last error: %s\n", __FILE__, __LINE__,            \
                    #condition, last_error()->message);                                            \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

static void fuzz(Slice input);

/* A refusal has the parser's own status, and a message. */
static inline bool accepted(Status status, Status refusal) {
    REQUIRE(status == OK || (status == refusal && last_error()->message[0]));
    return status == OK;
}

/* A type's name and its encoding both lead back to it. */
static inline void check_spellings(const Type *type) {
    const Type *again = NULL;
    REQUIRE(type_parse(slice_of(type->name), &again) == OK && again == type);
    type_forget_encodings();
    Reader reader = reader_from_memory(type->encoding);
    REQUIRE(type_read_binary(&reader, &again) == OK && again == type);
    REQUIRE(reader_available(&reader) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    error_clear();
    fuzz((Slice){data, size});
#ifndef KEEPS_TYPES
    type_forget_encodings();
    type_forget_all();
#endif
    return 0;
}
