/* The part of PCRE2 that the runtime uses. The library is opened on first use, so chudf builds
 * without its headers and runs without it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PCRE_NO_MATCH = -1, PCRE_NOT_EMPTY_AT_START = 8 };

/* Machine code for one pattern. */
typedef struct Pcre {
    int (*match)(const void *code, const uint8_t *text, size_t size, size_t start, uint32_t options,
                 void *results, void *context);
    void *code;
    void *results;
    const size_t *found; /* The offsets in `results`. */
} Pcre;

/* False if there is no PCRE2 to trust, or if it refuses the pattern. */
bool pcre_compile(Pcre *pcre, const char *source, size_t size, bool is_anchored, uint32_t groups);

/* It may be zeroed. */
void pcre_free(Pcre *pcre);
