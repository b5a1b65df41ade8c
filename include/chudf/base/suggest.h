/* "Did you mean": offer each known name, then read `best`. Start from a zeroed Suggestion. */
#pragma once

#include "chudf/base/slice.h"

typedef struct Suggestion {
    const char *best; /* NULL while nothing offered is near enough. */
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, Slice typed, const char *known);
