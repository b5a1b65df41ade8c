/* Regular expressions. PCRE2's JIT runs those that chudf/_regex has translated, where it
 * can. CPython's own engine answers in every other case, behind the same functions. */
#pragma once

#include "chudf/kernel/objects.h"
#include "chudf/kernel/pcre2.h"

typedef enum Anchoring { ANYWHERE, AT_START, WHOLE_TEXT, ANCHORINGS } Anchoring;

/* As chudf/_regex/translate.py has it. */
typedef struct Translation {
    const char *source; /* NULL if there is none. */
    /* For each range of characters past ASCII, its first code point times 256 plus its byte, in
     * 32 bits. The last entry is where the known characters end. */
    const uint8_t *ranges;
    uint32_t range_count;
    bool needs_ascii;
    const uint8_t *starts; /* For each byte, whether a match can begin with it. NULL if any can. */
} Translation;

typedef struct Pattern {
    Str written; /* As Python has it, with its flags. */
    int64_t flags;
    bool is_bytes;
    uint32_t groups;
    Translation translation;

    /* Only for a pattern that the compiler has not seen. */
    Object owner; /* The pattern lasts as long as this does. */
    int64_t wait; /* How much more CPython's engine is to search before it is translated. */

    /* Made on first use. */
    Object object; /* The re.Pattern. */
    Str *names;    /* Of each group, or empty. */
    Pcre codes[ANCHORINGS];
    bool is_refused[ANCHORINGS];
    uint8_t *letters; /* The byte for each code point, or 0 until it is looked up. */
    int only_start;   /* The one byte in `starts`, or -1. */
} Pattern;

static inline void rt_re_describe(Pattern *pattern, Str written, int64_t flags, bool is_bytes,
                                  int64_t groups) {
    pattern->written = written;
    pattern->flags = flags;
    pattern->is_bytes = is_bytes;
    pattern->groups = (uint32_t)groups;
}

static inline void rt_re_set_translation(Pattern *pattern, const void *source, const void *ranges,
                                         int64_t range_count, bool needs_ascii,
                                         const void *starts) {
    pattern->translation =
        (Translation){source, ranges, (uint32_t)range_count, needs_ascii, starts};
}

/* A text as the engines search it. */
typedef struct Subject {
    Str text;
    const uint8_t *letters; /* A byte for each character, or NULL if PCRE2 cannot search it. */
    /* Of each character, counted so that the text begins at the first. NULL for ASCII and bytes. */
    const uint32_t *offsets;
} Subject;

typedef struct Window {
    int32_t start; /* `pos` and `endpos`, within the text. */
    int32_t stop;
} Window;

typedef struct Match {
    Str text;
    const uint32_t *offsets; /* As in Subject. */
    Pattern *pattern;
    Window window;
    Anchoring anchoring;
    int32_t last_group; /* `lastindex` or 0, if CPython's engine has told it. Otherwise -1. */
    int32_t spans[][2]; /* Of the whole match and each group. -1 if the group took no part. */
} Match;

/* The state of `finditer`. */
typedef struct Scanner {
    Pattern *pattern;
    Subject subject;
    Window window;
    int64_t start;     /* Of the next search, or -1 after the last. */
    bool must_advance; /* The last match was empty. */
    Object iterator;   /* CPython's, if its engine answers. */
} Scanner;

/* The one of the known patterns, which end with NULL, that the object is. Otherwise NULL. */
EXPORTED Pattern *rt_re_find(Object object, Pattern *const *known);

/* Negative unless it is a re.RegexFlag that fits 31 bits. */
EXPORTED int64_t rt_re_flags_in(Object object);

/* These two last until the row ends, or as long as what is being kept. The first hands back where
 * `re` raises or warns. The second gives NULL for any object but a pattern of that kind. */
EXPORTED Pattern *rt_re_compile(Str source, bool is_bytes, int64_t flags);
EXPORTED Pattern *rt_re_of_object(Object object, bool is_bytes);

/* Ends the wait of a pattern from one of those. */
EXPORTED void rt_re_translate(Pattern *pattern);

/* Which of search, match and fullmatch a builtin method is, or ANCHORINGS. */
EXPORTED Anchoring rt_re_anchoring_of(Object method);
EXPORTED Object rt_re_receiver_of(Object method);

EXPORTED Str rt_re_name(Pattern *pattern, int64_t group);

/* -1 if no group has the name. */
EXPORTED int64_t rt_re_number(Pattern *pattern, Str name);

/* `lastindex`, with 0 for None. */
EXPORTED int64_t rt_re_last_group(const Match *match);

/* Hands back if it is wrong, and for octal escapes. */
EXPORTED List *rt_re_template(Pattern *pattern, Str template);
EXPORTED Str rt_re_expand(const List *template, const Match *match);

EXPORTED Str rt_re_escape(Str text);

/* `start` and `stop` are the `pos` and `endpos` of `re`, and hand back if they cross. The text
 * must be bytes if the pattern is, and a str otherwise. NULL if there is no match. */
EXPORTED const Match *rt_re_search(Pattern *pattern, Anchoring anchoring, Str text, int64_t start,
                                   int64_t stop);

EXPORTED Scanner *rt_re_scan(Pattern *pattern, Str text, int64_t start, int64_t stop);
EXPORTED const Match *rt_re_next(Scanner *scanner);

/* A list of `const Match *`. With 0 for `most` there is no limit, as in `re`. */
EXPORTED List *rt_re_matches(Pattern *pattern, Str text, int64_t start, int64_t stop, int64_t most);

/* The pieces of `text` before, between and after the matches. */
EXPORTED List *rt_re_gaps(Str text, const List *matches);

static inline bool rt_re_equal(const Pattern *a, const Pattern *b) {
    return a->flags == b->flags && a->is_bytes == b->is_bytes &&
           rt_str_equal(a->written, b->written);
}

static ALWAYS_INLINE int64_t rt_re_bound(const Match *match, bool is_stop) {
    return is_stop ? match->window.stop : match->window.start;
}

static ALWAYS_INLINE bool rt_re_has_group(const Match *match, int64_t group) {
    return match->spans[group][0] >= 0;
}

static ALWAYS_INLINE int64_t rt_re_edge(const Match *match, int64_t group, int64_t side) {
    return match->spans[group][side];
}

static ALWAYS_INLINE Str rt_re_between(const Match *match, uint32_t start, uint32_t stop) {
    const uint32_t *offsets = match->offsets;
    uint32_t from = offsets ? offsets[start] - *offsets : start;
    uint32_t to = offsets ? offsets[stop] - *offsets : stop;
    return (Str){match->text.data + from, to - from, stop - start};
}

/* Empty if the group took no part. */
static ALWAYS_INLINE Str rt_re_group(const Match *match, int64_t group) {
    if (!rt_re_has_group(match, group))
        return rt_re_between(match, 0, 0);
    return rt_re_between(match, (uint32_t)match->spans[group][0], (uint32_t)match->spans[group][1]);
}
