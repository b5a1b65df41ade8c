#include "chudf/base/json.h"

#include "chudf/base/bytes.h"

enum { UNICODE_ESCAPE_SIZE = sizeof "\\u0000" - 1 };

/* The byte that each letter after a backslash stands for. */
static const uint8_t ESCAPES[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                     ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};

/* With `end` moved here, later calls find nothing to read. */
static COLD JsonToken refuse(JsonScanner *json, const uint8_t *at, const char *problem) {
    if (!json->problem) {
        json->at = json->end = at;
        json->problem = problem;
    }
    return JSON_INVALID;
}

/* The next byte that is not white space, or -1. */
static inline int peek(JsonScanner *json) {
    for (; json->at < json->end; json->at++) {
        uint8_t byte = *json->at;
        if (LIKELY(byte > ' ') || (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t'))
            return byte;
    }
    return -1;
}

/* The UTF-16 code unit of \uXXXX, or -1. */
static int unicode_escape(const uint8_t *at, const uint8_t *end) {
    if (end - at < UNICODE_ESCAPE_SIZE || at[0] != '\\' || at[1] != 'u')
        return -1;
    int unit = 0;
    for (int i = 2; i < UNICODE_ESCAPE_SIZE; i++) {
        int digit = hex_digit_value(at[i]);
        if (digit < 0)
            return -1;
        unit = unit * 16 + digit;
    }
    return unit;
}

static JsonToken scan_string(JsonScanner *json) {
    const uint8_t *start = json->at + 1, *end = json->end;
    json->has_escapes = false;
    for (const uint8_t *at = start; (at = find_special(at, end, ' ', '"', '\\')) < end; at++) {
        if (*at == '"') {
            json->text = slice_between(start, at);
            json->at = at + 1;
            return JSON_STRING;
        }
        if (*at != '\\') {
            if (!(json->extensions & JSON_RAW_CONTROLS))
                return refuse(json, at, "Invalid control character");
        } else if (at + 1 < end) {
            if (!ESCAPES[at[1]] && unicode_escape(at, end) < 0)
                return at[1] == 'u' ? refuse(json, at + 1, "Invalid \\uXXXX escape")
                                    : refuse(json, at, "Invalid \\escape");
            json->has_escapes = true;
            at++;
        }
    }
    return refuse(json, json->at, "Unterminated string starting");
}

static inline JsonToken take(JsonScanner *json, const uint8_t *end, JsonToken token) {
    json->text = slice_between(json->at, end);
    json->at = end;
    return token;
}

static inline JsonToken scan_word(JsonScanner *json, const char *word, JsonToken token) {
    size_t size = strlen(word);
    bool is_allowed = token != JSON_REAL || json->extensions & JSON_NOT_FINITE;
    if (is_allowed && (size_t)(json->end - json->at) >= size && memcmp(json->at, word, size) == 0)
        return take(json, json->at + size, token);
    return refuse(json, json->at, "Expecting value");
}

/* Takes the longest number. What follows it, as in 01 or 1., fails the next call. */
static JsonToken scan_number(JsonScanner *json) {
    const uint8_t *at = json->at + (*json->at == '-'), *end = json->end;
    if (at == end || !byte_is_digit(*at))
        return scan_word(json, "-Infinity", JSON_REAL);
    at = *at == '0' ? at + 1 : skip_digits(at, end);
    const uint8_t *whole_end = at;
    if (end - at >= 2 && *at == '.' && byte_is_digit(at[1]))
        at = skip_digits(at + 1, end);
    if (end - at >= 2 && (*at | 0x20) == 'e') {
        const uint8_t *digits = at + 1 + (at[1] == '+' || at[1] == '-');
        if (digits < end && byte_is_digit(*digits))
            at = skip_digits(digits, end);
    }
    return take(json, at, at == whole_end ? JSON_INTEGER : JSON_REAL);
}

JsonToken json_any_value(JsonScanner *json) {
    switch (peek(json)) {
    case -1:
        return refuse(json, json->at, "Expecting value");
    case '"':
        return scan_string(json);
    case '[':
        return take(json, json->at + 1, JSON_ARRAY);
    case '{':
        return take(json, json->at + 1, JSON_OBJECT);
    case 'n':
        return scan_word(json, "null", JSON_NULL);
    case 'f':
        return scan_word(json, "false", JSON_FALSE);
    case 't':
        return scan_word(json, "true", JSON_TRUE);
    case 'N':
        return scan_word(json, "NaN", JSON_REAL);
    case 'I':
        return scan_word(json, "Infinity", JSON_REAL);
    default:
        return scan_number(json);
    }
}

static inline bool accept(JsonScanner *json, int byte) {
    bool is_next = peek(json) == byte;
    json->at += is_next;
    return is_next;
}

static inline bool expect(JsonScanner *json, int byte, const char *problem) {
    if (!accept(json, byte))
        refuse(json, json->at, problem);
    return !json->problem;
}

static inline bool has_next(JsonScanner *json, size_t index, int closing) {
    if (accept(json, closing))
        return false;
    return index ? expect(json, ',', "Expecting ',' delimiter") : !json->problem;
}

bool json_next_element(JsonScanner *json, size_t index) { return has_next(json, index, ']'); }

bool json_any_member(JsonScanner *json, size_t index) {
    if (!has_next(json, index, '}'))
        return false;
    if (peek(json) == '"')
        scan_string(json);
    else
        refuse(json, json->at, "Expecting property name enclosed in double quotes");
    return expect(json, ':', "Expecting ':' delimiter");
}

bool json_finish(JsonScanner *json) {
    if (peek(json) >= 0)
        refuse(json, json->at, "Extra data");
    return !json->problem;
}

static uint8_t *put_utf8(uint8_t *out, uint32_t code) {
    static const uint8_t LEADS[] = {0, 0xC0, 0xE0, 0xF0};
    int rest = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (uint8_t)(LEADS[rest] | code >> 6 * rest);
    while (rest--)
        *out++ = (uint8_t)(0x80 | (code >> 6 * rest & 0x3F));
    return out;
}

uint8_t *json_unescape(Slice text, uint8_t *out) {
    enum { HIGH = 0xD800, LOW = 0xDC00, PAST_LOW = 0xE000 };
    for (const uint8_t *at = text.data, *end = slice_end(text);;) {
        Slice plain = slice_between(at, find_special(at, end, 0, '\\', '\\'));
        slice_copy_to(out, plain);
        out += plain.size;
        at += plain.size;
        if (at == end)
            return out;
        if (at[1] != 'u') {
            *out++ = ESCAPES[at[1]];
            at += 2;
            continue;
        }
        int code = unicode_escape(at, end);
        at += UNICODE_ESCAPE_SIZE;
        if (code >= HIGH && code < PAST_LOW) {
            int low = unicode_escape(at, end);
            if (code >= LOW || low < LOW || low >= PAST_LOW)
                return NULL;
            code = 0x10000 + ((code - HIGH) << 10) + (low - LOW);
            at += UNICODE_ESCAPE_SIZE;
        }
        out = put_utf8(out, (uint32_t)code);
    }
}
