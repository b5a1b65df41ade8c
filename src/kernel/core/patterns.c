#include "chudf/kernel/pattern_engines.h"

#include <stdio.h>

/* The JIT takes no anchoring at match time, so each anchoring has its own code. */
static COLD bool prepare(Pattern *pattern, Anchoring anchoring) {
    const Translation *translation = &pattern->translation;
    size_t room = strlen(translation->source) + sizeof "(?:)\\z";
    char *source = rt_allocate(room);
    int size =
        snprintf(source, room, anchoring == WHOLE_TEXT ? "(?:%s)\\z" : "%s", translation->source);
    const uint8_t *first = translation->starts ? memchr(translation->starts, true, 256) : NULL;
    bool is_only = first && first == memrchr(translation->starts, true, 256);
    pattern->only_start = is_only ? (int)(first - translation->starts) : -1;
    pattern->is_refused[anchoring] = !pcre_compile(&pattern->codes[anchoring], source, (size_t)size,
                                                   anchoring != ANYWHERE, pattern->groups);
    return !pattern->is_refused[anchoring];
}

static ALWAYS_INLINE bool suits_pcre(Pattern *pattern, Anchoring anchoring,
                                     const Subject *subject) {
    return subject->letters && (LIKELY(pattern->codes[anchoring].code) ||
                                (pattern->translation.source && !pattern->is_refused[anchoring] &&
                                 prepare(pattern, anchoring)));
}

/* The first position from `start` on at which a match can begin, or `stop`. */
static int64_t first_start(const Pattern *pattern, const uint8_t *letters, int64_t start,
                           int64_t stop) {
    if (pattern->only_start >= 0) {
        const uint8_t *at = memchr(letters + start, pattern->only_start, (size_t)(stop - start));
        return at ? at - letters : stop;
    }
    while (start < stop && !pattern->translation.starts[letters[start]])
        start++;
    return start;
}

/* PCRE2 gives up on a search that backtracks for long, so that CPython and its timeout get it. */
static ALWAYS_INLINE const Match *pcre_search(const Scanner *scanner, Anchoring anchoring,
                                              uint32_t options) {
    const Pattern *pattern = scanner->pattern;
    const Subject *subject = &scanner->subject;
    int64_t start = scanner->start, stop = scanner->window.stop;
    if (anchoring == ANYWHERE && pattern->translation.starts) {
        start = first_start(pattern, subject->letters, start, stop);
        if (start == stop)
            return NULL;
    }
    const Pcre *pcre = &pattern->codes[anchoring];
    int count = pcre->match(pcre->code, subject->letters, (size_t)stop, (size_t)start, options,
                            pcre->results, NULL);
    if (count == PCRE_NO_MATCH)
        return NULL;
    rt_require(count > 0);
    Match *match = match_new(scanner, anchoring);
    for (size_t i = 0; i <= pattern->groups; i++) {
        match->spans[i][0] = i < (size_t)count ? (int32_t)pcre->found[2 * i] : -1;
        match->spans[i][1] = i < (size_t)count ? (int32_t)pcre->found[2 * i + 1] : -1;
    }
    return match;
}

static void count_search(Pattern *pattern, int64_t length) {
    enum { LENGTH_OF_ONE_MORE = 32, MOST_AT_ONCE = 100 };
    int64_t more = length / LENGTH_OF_ONE_MORE;
    pattern->wait -= 1 + (more < MOST_AT_ONCE ? more : MOST_AT_ONCE);
    if (pattern->wait <= 0)
        rt_re_translate(pattern);
}

/* What bounds that cross mean differs by method. */
static ALWAYS_INLINE Scanner scanner_of(Pattern *pattern, Str text, int64_t start, int64_t stop) {
    start = start < 0 ? 0 : rt_clamp(start, text.length);
    stop = stop < 0 ? 0 : rt_clamp(stop, text.length);
    rt_require(text.length < INT32_MAX && start <= stop);
    if (UNLIKELY(pattern->wait > 0))
        count_search(pattern, stop - start);
    Subject subject = LIKELY(rt_is_ascii(text)) ? (Subject){text, text.data, NULL}
                                                : subject_beyond_ascii(pattern, text);
    Window window = {(int32_t)start, (int32_t)stop};
    return (Scanner){.pattern = pattern, .subject = subject, .window = window, .start = start};
}

const Match *rt_re_search(Pattern *pattern, Anchoring anchoring, Str text, int64_t start,
                          int64_t stop) {
    Scanner once = scanner_of(pattern, text, start, stop);
    if (LIKELY(suits_pcre(pattern, anchoring, &once.subject)))
        return pcre_search(&once, anchoring, 0);
    return sre_search(&once, anchoring);
}

/* PCRE2 does not tell which group closed last. It runs no pattern with a group in a lookaround, so
 * that is one that ends last. If those are not empty they nest, and the first is the outermost. */
int64_t rt_re_last_group(const Match *match) {
    if (match->last_group >= 0)
        return match->last_group;
    int64_t last = 0;
    bool is_certain = true, has_empty = false;
    for (int64_t i = 1; i <= match->pattern->groups; i++) {
        const int32_t *span = match->spans[i];
        if (span[1] >= 0 && (!last || span[1] > match->spans[last][1])) {
            last = i;
            is_certain = true;
            has_empty = span[0] == span[1];
        } else if (last && span[1] == match->spans[last][1]) {
            is_certain &= !has_empty && span[0] != span[1];
        }
    }
    if (is_certain)
        return last;
    Scanner once = {match->pattern,
                    {match->text, NULL, match->offsets},
                    match->window,
                    .start = match->spans[0][0]};
    const Match *again = sre_search(&once, match->anchoring);
    size_t size = (match->pattern->groups + 1) * sizeof match->spans[0];
    rt_require(again && memcmp(again->spans, match->spans, size) == 0);
    return again->last_group;
}

Scanner *rt_re_scan(Pattern *pattern, Str text, int64_t start, int64_t stop) {
    Scanner *scanner = rt_allocate(sizeof(Scanner));
    *scanner = scanner_of(pattern, text, start, stop);
    if (UNLIKELY(!suits_pcre(pattern, ANYWHERE, &scanner->subject))) {
        scanner->iterator = sre_iterator(scanner);
        sre_keep(scanner);
        rt_release_objects();
    }
    return scanner;
}

const Match *rt_re_next(Scanner *scanner) {
    if (scanner->start < 0)
        return NULL;
    rt_poll();
    uint32_t options = scanner->must_advance ? PCRE_NOT_EMPTY_AT_START : 0;
    const Match *match =
        UNLIKELY(scanner->iterator) ? sre_next(scanner) : pcre_search(scanner, ANYWHERE, options);
    scanner->start = match ? match->spans[0][1] : -1;
    scanner->must_advance = match && match->spans[0][0] == match->spans[0][1];
    return match;
}

List *rt_re_matches(Pattern *pattern, Str text, int64_t start, int64_t stop, int64_t most) {
    enum { USUAL_COUNT = 8 };
    Scanner scanner = scanner_of(pattern, text, start, stop);
    if (UNLIKELY(!suits_pcre(pattern, ANYWHERE, &scanner.subject)))
        scanner.iterator = sre_iterator(&scanner);
    List *matches = rt_list_new(USUAL_COUNT, sizeof(Match *));
    for (const Match *match;
         (most == 0 || matches->size < most) && (match = rt_re_next(&scanner));) {
        int32_t place = rt_list_push(matches, sizeof(Match *));
        ITEM(const Match *, matches, place) = match;
    }
    if (UNLIKELY(scanner.iterator))
        rt_release_objects();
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
