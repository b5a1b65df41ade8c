/* The part of PCRE2's interface that kernels use. Only a kernel that has a pattern links the
 * library, so chudf builds without its headers and runs without it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define PCRE_ANCHORED 0x80000000U

enum { PCRE_NO_MATCH = -1, PCRE_JIT_COMPLETE = 1, PCRE_NOT_EMPTY_AT_START = 8 };

void *pcre2_compile_8(const char *source, size_t size, uint32_t options, int *error, size_t *where,
                      void *context);
int pcre2_jit_compile_8(void *code, uint32_t options);
int pcre2_jit_match_8(const void *code, const uint8_t *text, size_t size, size_t start,
                      uint32_t options, void *results, void *context);
void *pcre2_match_data_create_8(uint32_t pairs, void *context);
size_t *pcre2_get_ovector_pointer_8(void *results);

/* How a kernel lends those functions to the runtime in the binary. */
typedef struct Pcre {
    __typeof__(pcre2_compile_8) *compile;
    __typeof__(pcre2_jit_compile_8) *jit_compile;
    __typeof__(pcre2_jit_match_8) *jit_match;
    __typeof__(pcre2_match_data_create_8) *match_data_create;
    __typeof__(pcre2_get_ovector_pointer_8) *get_ovector_pointer;
} Pcre;

#define LINKED_PCRE                                                                                \
    ((Pcre){pcre2_compile_8, pcre2_jit_compile_8, pcre2_jit_match_8, pcre2_match_data_create_8,    \
            pcre2_get_ovector_pointer_8})
