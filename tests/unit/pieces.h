/* A Source that gives bytes in pieces of a chosen size. */
#pragma once

#include "chudf/base/reader.h"

typedef struct Pieces {
    Source source;
    Slice rest;
    size_t piece;
} Pieces;

static inline Status read_piece(Source *source, uint8_t *into, size_t capacity, size_t *size) {
    Pieces *pieces = (Pieces *)source;
    *size = pieces->piece < capacity ? pieces->piece : capacity;
    if (*size > pieces->rest.size)
        *size = pieces->rest.size;
    memcpy(into, pieces->rest.data, *size);
    pieces->rest = (Slice){pieces->rest.data + *size, pieces->rest.size - *size};
    return OK;
}

static inline Pieces pieces_of(Slice bytes, size_t piece) {
    return (Pieces){{.read = read_piece}, bytes, piece};
}
