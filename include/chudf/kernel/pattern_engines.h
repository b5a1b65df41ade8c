/* What the files that implement patterns.h share. */
#pragma once

#include "chudf/kernel/patterns.h"

/* For text that is not ASCII. */
Subject subject_beyond_ascii(Pattern *pattern, Str text);

/* Its spans are for the caller to fill. */
static ALWAYS_INLINE Match *match_new(const Pattern *pattern, const Subject *subject) {
    Match *match = rt_allocate(sizeof(Match) + (pattern->groups + 1) * sizeof match->spans[0]);
    match->text = subject->text;
    match->offsets = subject->offsets;
    return match;
}

/* CPython's engine. The iterator lasts until rt_release_objects. */
const Match *sre_search(Pattern *pattern, Anchoring anchoring, const Subject *subject,
                        int64_t start, int64_t stop);
Object sre_iterator(const Scanner *scanner);
const Match *sre_next(const Scanner *scanner);

/* Makes the iterator last until the row ends instead. */
void sre_keep(const Scanner *scanner);
