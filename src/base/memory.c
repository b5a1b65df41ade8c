#include "chudf/base/memory.h"

#include "chudf/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void (*out_of_memory_handler)(const char *message);

void on_out_of_memory(void (*handler)(const char *message)) { out_of_memory_handler = handler; }

static void *checked(void *memory) {
    if (LIKELY(memory))
        return memory;
    if (out_of_memory_handler)
        out_of_memory_handler("out of memory");
    fputs("chudf: out of memory\n", stderr);
    _Exit(FAIL_FUNCTION);
}

void *allocate(size_t count, size_t size) { return checked(calloc(count ? count : 1, size)); }

void *reallocate(void *memory, size_t size) { return checked(realloc(memory, size ? size : 1)); }

char *text_copy(const char *text) { return checked(strdup(text)); }

char *text_format(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(size < 0 ? NULL : text);
}
