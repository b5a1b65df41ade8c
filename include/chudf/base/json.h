/* A scanner of JSON text, as RFC 8259 has it. It allocates nothing, sets no Error, and leaves the
 * check of UTF-8 and the limit of nesting to its caller, who drives it:
 *
 *     JsonToken token = json_value(&json);
 *     for (size_t i = 0; token == JSON_OBJECT && json_next_member(&json, i); i++)
 *         ... json.text is the key; read the value ...
 *     if (!json_finish(&json)) ... json.problem says what is wrong at json.at ...
 *
 * After a problem, every call fails and changes nothing. */
#pragma once

#include "chudf/base/slice.h"

#include <stddef.h>

typedef enum JsonToken {
    JSON_INVALID,
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_INTEGER,
    JSON_REAL, /* It has a fraction or an exponent, or is not finite. */
    JSON_STRING,
    JSON_ARRAY,  /* Only the bracket has been read. */
    JSON_OBJECT, /* Only the brace has been read. */
} JsonToken;

typedef enum JsonExtensions {
    JSON_STRICT = 0,
    JSON_NOT_FINITE = 1,   /* NaN, Infinity and -Infinity, which Python's json module takes. */
    JSON_RAW_CONTROLS = 2, /* Control characters in strings, without an escape. */
} JsonExtensions;

typedef struct JsonScanner {
    const uint8_t *at;
    const uint8_t *end;
    unsigned extensions;
    bool has_escapes;    /* Whether the last string or key needs json_unescape. */
    Slice text;          /* Of the last scalar or key. A string's is what lies inside its quotes. */
    const char *problem; /* NULL, or worded as by Python's json module. */
} JsonScanner;

static inline JsonScanner json_scanner(Slice text, unsigned extensions) {
    return (JsonScanner){.at = text.data, .end = text.data + text.size, .extensions = extensions};
}

JsonToken json_value(JsonScanner *json);

/* These two are false at the end of the container, and after a problem. `index` counts from 0. */
bool json_next_element(JsonScanner *json, size_t index);
bool json_next_member(JsonScanner *json, size_t index);

/* Whether only white space is left, and there has been no problem. */
bool json_finish(JsonScanner *json);

/* Writes a scanned string as UTF-8, which never takes more bytes than its text, and returns the
 * end. NULL if an escape is half of a surrogate pair. */
uint8_t *json_unescape(Slice text, uint8_t *out);
