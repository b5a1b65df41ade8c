#include "fuzz.h"

#include "../unit/pieces.h"

static void fuzz(Slice input) {
    const Type *type;
    Pieces pieces = pieces_of(input, 1);
    Reader reader = reader_from_source(&pieces.source);
    if (accepted(type_read_binary(&reader, &type), FAIL_INPUT))
        check_spellings(type);
    reader_free(&reader);
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

/* The seeds are type names, which become their encodings here. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    (void)seed;
    const Type *type;
    if (type_parse((Slice){data, size}, &type) != OK || type->encoding.size > capacity)
        return LLVMFuzzerMutate(data, size, capacity);
    memcpy(data, type->encoding.data, type->encoding.size);
    return type->encoding.size;
}
