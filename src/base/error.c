#include "chudf/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local Error current;

#define FORMAT_INTO(text, format)                                                                  \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(text, sizeof(text), format, arguments);                                          \
        va_end(arguments);                                                                         \
    } while (0)

/* Stores `first` and then `second`, cut to fit. Either of them may be `target` itself. */
static void join(char *target, size_t capacity, const char *first, const char *second) {
    size_t head = strnlen(first, capacity - 1);
    size_t tail = strnlen(second, capacity - 1 - head);
    memmove(target + head, second, tail);
    memmove(target, first, head);
    target[head + tail] = '\0';
}

const Error *last_error(void) { return &current; }

void error_clear(void) {
    current.code = ERROR_OTHER;
    current.first_row = current.last_row = 0;
    current.message[0] = current.hint[0] = current.path[0] = '\0';
}

const char *error_text(void) {
    static _Thread_local char text[sizeof current.message + sizeof current.hint + 2];
    snprintf(text, sizeof text, "%s%s%s", current.message, current.hint[0] ? "; " : "",
             current.hint);
    return text;
}

void error_restore(const Error *error) { current = *error; }

void error_set_code(ErrorCode code) { current.code = code; }

void error_set_rows(uint64_t first, uint64_t last) {
    current.first_row = first;
    current.last_row = last;
}

void error_set(const char *format, ...) {
    char text[sizeof current.message];
    FORMAT_INTO(text, format);
    error_clear();
    join(current.message, sizeof current.message, text, "");
}

void error_hint(const char *format, ...) {
    if (!current.hint[0])
        FORMAT_INTO(current.hint, format);
}

void error_prepend(const char *format, ...) {
    char text[sizeof current.message];
    FORMAT_INTO(text, format);
    join(current.message, sizeof current.message, text, current.message);
}

void error_append(const char *format, ...) {
    char text[sizeof current.message];
    FORMAT_INTO(text, format);
    join(current.message, sizeof current.message, current.message, text);
}

void error_path_prepend(const char *format, ...) {
    char text[sizeof current.path];
    FORMAT_INTO(text, format);
    join(current.path, sizeof current.path, text, current.path);
}
