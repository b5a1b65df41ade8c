#include "chudf/base/slice.h"

#include "chudf/base/memory.h"

#include <ctype.h>
#include <strings.h>

bool slice_is_any_case(Slice slice, const char *text) {
    return slice.size == strlen(text) &&
           (slice.size == 0 || strncasecmp((const char *)slice.data, text, slice.size) == 0);
}

Slice slice_trimmed(Slice text) {
    while (text.size && isspace(text.data[0]))
        text = (Slice){text.data + 1, text.size - 1};
    while (text.size && isspace(text.data[text.size - 1]))
        text.size--;
    return text;
}

int slice_compare(Slice a, Slice b) {
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static inline uint64_t mix(uint64_t state, uint64_t first, uint64_t second) {
    __uint128_t product = (__uint128_t)(first ^ 0x9E3779B97F4A7C15U) * (second ^ state);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t slice_hash(Slice slice, uint64_t seed) {
    const uint8_t *at = slice.data;
    size_t left = slice.size;
    uint64_t state = (seed + left + 1) * 0xD6E8FEB86659FD93U;
    for (; left > 16; at += 16, left -= 16)
        state = mix(state, load_unsigned(at, 8), load_unsigned(at + 8, 8));
    /* The last two loads overlap each other or earlier bytes, which avoids a loop. */
    if (slice.size >= 16)
        state = mix(state, load_unsigned(at + left - 16, 8), load_unsigned(at + left - 8, 8));
    else if (left >= 8)
        state = mix(state, load_unsigned(at, 8), load_unsigned(at + left - 8, 8));
    else if (left >= 4)
        state = mix(state, load_unsigned(at, 4), load_unsigned(at + left - 4, 4));
    else if (left > 0)
        state = mix(state, at[0] | (uint64_t)at[left / 2] << 8, at[left - 1]);
    return mix(0xD6E8FEB86659FD93U, state, 0);
}

char *slice_copy(Slice slice) {
    char *copy = NEW(char, slice.size + 1);
    if (slice.size)
        memcpy(copy, slice.data, slice.size);
    return copy;
}
