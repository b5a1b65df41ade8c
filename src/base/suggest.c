#include "chudf/base/suggest.h"

#include <ctype.h>

enum { LONGEST_NAME = 63 };

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* Levenshtein distance, ignoring case. */
static size_t edit_distance(Slice a, Slice b) {
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= b.size; j++)
        row[j] = j;
    for (size_t i = 1; i <= a.size; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= b.size; j++) {
            size_t replaced = diagonal + (tolower(a.data[i - 1]) != tolower(b.data[j - 1]));
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[b.size];
}

void suggestion_offer(Suggestion *suggestion, Slice typed, const char *known) {
    Slice name = slice_of(known);
    if (typed.size > LONGEST_NAME || name.size > LONGEST_NAME)
        return;
    size_t distance = edit_distance(typed, name);
    if (distance <= 1 + name.size / 3 && (!suggestion->best || distance < suggestion->distance))
        *suggestion = (Suggestion){known, distance};
}
