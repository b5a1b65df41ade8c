/* UTF-8 that may be invalid. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { UTF8_INVALID = -1 };

static inline bool utf8_is_continuation(uint8_t byte) { return (byte & 0xC0) == 0x80; }

/* Steps over a character, or over one byte that starts none. */
static inline int32_t utf8_take(const uint8_t **at, const uint8_t *end) {
    static const int32_t LEAST[] = {0, 0x80, 0x800, 0x10000};
    uint8_t lead = *(*at)++;
    if (lead < 0x80)
        return lead;
    int rest = (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
    if (rest == 0 || lead >= 0xF8 || end - *at < rest)
        return UTF8_INVALID;
    int32_t code = lead & (0x3F >> rest);
    for (int i = 0; i < rest; i++) {
        if (!utf8_is_continuation((*at)[i]))
            return UTF8_INVALID;
        code = code << 6 | ((*at)[i] & 0x3F);
    }
    if (code < LEAST[rest] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        return UTF8_INVALID;
    *at += rest;
    return code;
}
