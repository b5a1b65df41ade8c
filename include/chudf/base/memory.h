/* Allocation that never returns NULL: running out of memory ends the process with status 1. */
#pragma once

#include "chudf/base/compiler.h"

#include <stddef.h>

#define NEW(type, count) ((type *)allocate((count), sizeof(type)))

/* The memory is zeroed. */
__attribute__((malloc, returns_nonnull)) void *allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *reallocate(void *memory, size_t size);
__attribute__((malloc, returns_nonnull)) char *text_copy(const char *text);
__attribute__((malloc, returns_nonnull))
PRINTF_LIKE(1, 2) char *text_format(const char *format, ...);

/* Replaces the default report. The handler must not return. */
void on_out_of_memory(void (*handler)(const char *message));
