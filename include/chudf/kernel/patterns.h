/* Regular expressions, as chudf/_compiler/regex translates them, on PCRE2's JIT. */
#pragma once

#include "chudf/kernel/objects.h"
#include "chudf/kernel/pcre2.h"

typedef enum Anchoring { ANYWHERE, AT_START, WHOLE_TEXT, ANCHORINGS } Anchoring;

typedef struct Pattern {
    Pcre pcre;
    Str written; /* As Python has it, with its flags. */
    int64_t flags;
    const char *source;
    /* For each range of characters past ASCII, its first code point times 256 plus its byte, in
     * 32 bits. The last entry is where the known characters end. */
    const uint8_t *ranges;
    uint32_t range_count;
    uint32_t groups;
    bool needs_ascii;

    /* PCRE2's own objects, made on first use. */
    void *codes[ANCHORINGS];
    bool is_refused[ANCHORINGS];
    void *results;
    const size_t *found;
} Pattern;

#define STATIC_PATTERN(text, its_flags, translated, table, table_size, group_count, is_ascii_only) \
    ({                                                                                             \
        static Pattern pattern = {.flags = (its_flags),                                            \
                                  .source = (const char *)(translated),                            \
                                  .ranges = (table),                                               \
                                  .range_count = (table_size),                                     \
                                  .groups = (group_count),                                         \
                                  .needs_ascii = (is_ascii_only)};                                 \
        pattern.pcre = LINKED_PCRE;                                                                \
        pattern.written = (text);                                                                  \
        &pattern;                                                                                  \
    })

typedef struct Match {
    Str text;
    const uint32_t *offsets; /* Of each character in `text`. NULL for ASCII and for bytes. */
    int32_t spans[][2];      /* Of the whole match and each group. -1 if the group took no part. */
} Match;

/* The one of the known patterns, which end with NULL, that the object is. Otherwise NULL. */
EXPORTED Pattern *rt_re_find(Object object, bool is_bytes, Pattern *const *known);
EXPORTED bool rt_re_is_flag(Object object, int64_t flags);

/* NULL if there is no match. */
EXPORTED const Match *rt_re_search(Pattern *pattern, Anchoring anchoring, Str text, int64_t start);

/* A list of `const Match *`. With 0 for `most` there is no limit, as in `re`. */
EXPORTED List *rt_re_matches(Pattern *pattern, Str text, int64_t start, int64_t most);

/* The pieces of `text` before, between and after the matches. */
EXPORTED List *rt_re_gaps(Str text, const List *matches);

static ALWAYS_INLINE bool rt_re_has_group(const Match *match, int64_t group) {
    return match->spans[group][0] >= 0;
}

static ALWAYS_INLINE Str rt_re_between(const Match *match, uint32_t start, uint32_t stop) {
    uint32_t from = match->offsets ? match->offsets[start] : start;
    uint32_t to = match->offsets ? match->offsets[stop] : stop;
    return (Str){match->text.data + from, to - from, stop - start};
}

/* Empty if the group took no part. */
static ALWAYS_INLINE Str rt_re_group(const Match *match, int64_t group) {
    if (!rt_re_has_group(match, group))
        return rt_re_between(match, 0, 0);
    return rt_re_between(match, (uint32_t)match->spans[group][0], (uint32_t)match->spans[group][1]);
}
