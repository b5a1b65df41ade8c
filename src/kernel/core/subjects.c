/* Rewrites text beyond ASCII with one byte for each character, as _regex/alphabet.py explains. */
#include "chudf/kernel/notes.h"
#include "chudf/kernel/pattern_engines.h"

#include "chudf/base/cursor.h"

#include <stdlib.h>

static uint32_t range_at(const Translation *translation, size_t index) {
    return (uint32_t)load_unsigned(translation->ranges + index * sizeof(uint32_t),
                                   sizeof(uint32_t));
}

static uint8_t look_up(const Translation *translation, Char c) {
    size_t low = 0, high = translation->range_count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(c < range_at(translation, middle) >> 8 ? &high : &low) = middle;
    }
    return (uint8_t)range_at(translation, low);
}

/* The code point from which PCRE2 cannot be used. Only the pages in use of `letters` take memory.
 */
static Char prepare_letters(Pattern *pattern) {
    const Translation *translation = &pattern->translation;
    if (!translation->source || translation->needs_ascii)
        return 0;
    Char end = range_at(translation, translation->range_count - 1) >> 8;
    pattern->letters = pattern->letters ? pattern->letters : calloc(end, 1);
    return pattern->letters ? end : 0;
}

static Subject rewrite(Pattern *pattern, Str text) {
    Char end = prepare_letters(pattern);
    uint32_t *offsets = rt_allocate(((size_t)text.length + 1) * sizeof *offsets);
    uint8_t *letters = rt_allocate(text.length), *known = pattern->letters;
    bool is_known = true;
    uint32_t offset = 0;
    for (uint32_t i = 0; i < text.length; i++) {
        offsets[i] = offset;
        Char c = text.data[offset++];
        if (c >= 0x80) {
            c &= 0x7F >> rt_size_from_lead((uint8_t)c);
            do
                c = c << 6 | (text.data[offset++] & 0x3F);
            while (offset < text.size && rt_is_continuation(text.data[offset]));
            if (c >= end)
                is_known = false;
            else
                c = known[c] ? known[c] : (known[c] = look_up(&pattern->translation, c));
        }
        letters[i] = (uint8_t)c;
    }
    offsets[text.length] = offset;
    return (Subject){text, is_known ? letters : NULL, offsets};
}

/* A tokenizer searches one text, or what is left of it, many times. */
Subject subject_beyond_ascii(Pattern *pattern, Str text) {
    if (text.size < LONG_TEXT)
        return rewrite(pattern, text);
    Note *note = note_of(NOTE_SUBJECT, text.data + text.size, (uintptr_t)pattern);
    Subject *whole = note->pointer;
    if (!whole || whole->text.size < text.size) {
        whole = note->pointer = rt_allocate(sizeof(Subject));
        *whole = rewrite(pattern, text);
    }
    size_t skipped = whole->text.length - text.length;
    return (Subject){text, whole->letters ? whole->letters + skipped : NULL,
                     whole->offsets + skipped};
}
