#include "chudf/kernel/patterns.h"

#include "chudf/base/cursor.h"

#include <stdio.h>

/* A text with one byte for each character, which is what PCRE2 searches. */
typedef struct Subject {
    Str text;
    const uint8_t *letters;
    const uint32_t *offsets;
} Subject;

/* The JIT takes no anchoring at match time, so each anchoring has its own code. */
static COLD void prepare(Pattern *pattern, Anchoring anchoring) {
    rt_require(!pattern->is_refused[anchoring]);
    size_t room = strlen(pattern->source) + sizeof "(?:)\\z";
    char *source = rt_allocate(room);
    int size =
        snprintf(source, room, anchoring == WHOLE_TEXT ? "(?:%s)\\z" : "%s", pattern->source);
    int error;
    size_t where;
    uint32_t options = anchoring == ANYWHERE ? 0 : PCRE_ANCHORED;
    void *code = pattern->pcre.compile(source, (size_t)size, options, &error, &where, NULL);
    if (!pattern->results)
        pattern->results = pattern->pcre.match_data_create(pattern->groups + 1, NULL);
    pattern->is_refused[anchoring] =
        !code || !pattern->results || pattern->pcre.jit_compile(code, PCRE_JIT_COMPLETE) != 0;
    rt_require(!pattern->is_refused[anchoring]);
    pattern->found = pattern->pcre.get_ovector_pointer(pattern->results);
    pattern->codes[anchoring] = code;
}

static uint32_t range_at(const Pattern *pattern, size_t index) {
    return (uint32_t)load_unsigned(pattern->ranges + index * sizeof(uint32_t), sizeof(uint32_t));
}

static uint8_t letter_of(const Pattern *pattern, Char c) {
    size_t low = 0, high = pattern->range_count - 1;
    rt_require(c < range_at(pattern, high) >> 8);
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(c < range_at(pattern, middle) >> 8 ? &high : &low) = middle;
    }
    return (uint8_t)range_at(pattern, low);
}

static Subject rewrite(const Pattern *pattern, Str text) {
    rt_require(!pattern->needs_ascii);
    uint32_t *offsets = rt_allocate(((size_t)text.length + 1) * sizeof *offsets);
    uint8_t *letters = rt_allocate(text.length);
    uint32_t offset = 0;
    for (uint32_t i = 0; i < text.length; i++) {
        Char c = rt_char_at_offset(text, offset);
        offsets[i] = offset;
        letters[i] = c < 0x80 ? (uint8_t)c : letter_of(pattern, c);
        offset += (uint32_t)rt_char_size(c);
    }
    offsets[text.length] = offset;
    return (Subject){text, letters, offsets};
}

static ALWAYS_INLINE Subject subject_of(const Pattern *pattern, Str text) {
    rt_require(text.length < INT32_MAX);
    return rt_is_ascii(text) ? (Subject){text, text.data, NULL} : rewrite(pattern, text);
}

/* PCRE2 gives up on a search that backtracks for long, so that CPython and its timeout get it. */
static const Match *search(Pattern *pattern, Anchoring anchoring, const Subject *subject,
                           size_t start, uint32_t options) {
    if (UNLIKELY(!pattern->codes[anchoring]))
        prepare(pattern, anchoring);
    int count =
        pattern->pcre.jit_match(pattern->codes[anchoring], subject->letters, subject->text.length,
                                start, options, pattern->results, NULL);
    if (count == PCRE_NO_MATCH)
        return NULL;
    rt_require(count > 0);
    size_t spans = pattern->groups + 1;
    Match *match = rt_allocate(sizeof(Match) + spans * sizeof match->spans[0]);
    match->text = subject->text;
    match->offsets = subject->offsets;
    for (size_t i = 0; i < spans; i++) {
        match->spans[i][0] = i < (size_t)count ? (int32_t)pattern->found[2 * i] : -1;
        match->spans[i][1] = i < (size_t)count ? (int32_t)pattern->found[2 * i + 1] : -1;
    }
    return match;
}

static size_t start_in(Str text, int64_t start) {
    return start < 0 ? 0 : (size_t)rt_clamp(start, text.length);
}

const Match *rt_re_search(Pattern *pattern, Anchoring anchoring, Str text, int64_t start) {
    Subject subject = subject_of(pattern, text);
    return search(pattern, anchoring, &subject, start_in(text, start), 0);
}

List *rt_re_matches(Pattern *pattern, Str text, int64_t from, int64_t most) {
    enum { USUAL_COUNT = 8 };
    Subject subject = subject_of(pattern, text);
    List *matches = rt_list_new(USUAL_COUNT, sizeof(Match *));
    size_t start = start_in(text, from);
    uint32_t options = 0;
    for (const Match *match; (most == 0 || matches->size < most) &&
                             (match = search(pattern, ANYWHERE, &subject, start, options));) {
        int32_t place = rt_list_push(matches, sizeof(Match *));
        ITEM(const Match *, matches, place) = match;
        rt_poll();
        start = (size_t)match->spans[0][1];
        options = match->spans[0][0] == match->spans[0][1] ? PCRE_NOT_EMPTY_AT_START : 0;
    }
    return matches;
}

List *rt_re_gaps(Str text, const List *matches) {
    List *gaps = rt_list_new(matches->size + 1, sizeof(Str));
    gaps->size = matches->size + 1;
    const Match *match = NULL;
    uint32_t start = 0;
    for (int32_t i = 0; i < matches->size; i++) {
        match = ITEM(const Match *, matches, i);
        ITEM(Str, gaps, i) = rt_re_between(match, start, (uint32_t)match->spans[0][0]);
        start = (uint32_t)match->spans[0][1];
    }
    ITEM(Str, gaps, matches->size) = match ? rt_re_between(match, start, text.length) : text;
    return gaps;
}
