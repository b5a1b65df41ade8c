/* What the files that implement patterns.h share. */
#pragma once

#include "chudf/kernel/patterns.h"

/* For text that is not ASCII. */
Subject subject_beyond_ascii(Pattern *pattern, Str text);

/* Its spans are for the caller to fill. */
static ALWAYS_INLINE Match *match_new(const Scanner *scanner, Anchoring anchoring) {
    Pattern *pattern = scanner->pattern;
    Match *match = rt_allocate(sizeof(Match) + (pattern->groups + 1) * sizeof match->spans[0]);
    const Subject *subject = &scanner->subject;
    *match = (Match){subject->text, subject->offsets, pattern, scanner->window, anchoring, -1};
    return match;
}

bool sre_is_pattern(Object object);

/* An attribute that is an int, or -1 with an exception set. */
int64_t sre_number(Object object, const char *name);

/* CPython's engine. The iterator lasts until rt_release_objects. */
const Match *sre_search(const Scanner *scanner, Anchoring anchoring);
Object sre_iterator(const Scanner *scanner);
const Match *sre_next(const Scanner *scanner);

/* Makes the iterator last until the row ends instead. */
void sre_keep(const Scanner *scanner);
