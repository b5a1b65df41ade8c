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

#include "chudf/base/bytes.h"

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

/* The next two are for any text. The inline ones below first try the usual forms. */
JsonToken json_any_value(JsonScanner *json);
bool json_any_member(JsonScanner *json, size_t index);

/* The closing quote of a string without escapes that begins at `at`, or NULL. */
static ALWAYS_INLINE const uint8_t *json_plain_string(const uint8_t *at, const uint8_t *end) {
    if (at == end || *at != '"')
        return NULL;
    at = find_special(at + 1, end, ' ', '"', '\\');
    return LIKELY(at < end && *at == '"') ? at : NULL;
}

static ALWAYS_INLINE JsonToken json_value(JsonScanner *json) {
    const uint8_t *at = json->at, *end = json->end;
    at += at < end && *at == ' ';
    const uint8_t *quote = json_plain_string(at, end);
    json->at = quote ? quote + 1 : at;
    if (!quote)
        return json_any_value(json);
    json->text = slice_between(at + 1, quote);
    json->has_escapes = false;
    return JSON_STRING;
}

/* These two are false at the end of the container, and after a problem. `index` counts from 0. */
bool json_next_element(JsonScanner *json, size_t index);

static ALWAYS_INLINE bool json_next_member(JsonScanner *json, size_t index) {
    const uint8_t *at = json->at, *end = json->end;
    if (LIKELY(at < end) && *at == '}') {
        json->at++;
        return false;
    }
    if (index) {
        if (UNLIKELY(end - at < 2 || *at != ','))
            return json_any_member(json, index);
        at += 1 + (at[1] == ' ');
    }
    const uint8_t *quote = json_plain_string(at, end);
    if (UNLIKELY(!quote || end - quote < 2 || quote[1] != ':'))
        return json_any_member(json, index);
    json->text = slice_between(at + 1, quote);
    json->has_escapes = false;
    json->at = quote + 2;
    return true;
}

/* Whether only white space is left, and there has been no problem. */
bool json_finish(JsonScanner *json);

/* Writes a scanned string as UTF-8, which never takes more bytes than its text, and returns the
 * end. NULL if an escape is half of a surrogate pair. */
uint8_t *json_unescape(Slice text, uint8_t *out);
