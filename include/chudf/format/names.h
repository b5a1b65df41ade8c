/* Finds columns by name in a header. */
#pragma once

#include "chudf/base/table.h"
#include "chudf/types/construct.h"

#define NAME_ABSENT SIZE_MAX
#define NAME_REPEATED (SIZE_MAX - 1)

typedef struct NameIndex {
    const FieldList *names;
    Table exact;
    Table folded;
} NameIndex;

NameIndex name_index_of(const FieldList *names);
void name_index_free(NameIndex *index);

/* These give the place of a name. The second ignores letter case, and spaces and quotes around it.
 */
size_t name_find(const NameIndex *index, const char *name);
size_t name_find_folded(const NameIndex *index, const char *name);

/* The place of one of `ours` among `theirs`, as it is spelled or else folded, where that is clear.
 */
size_t name_match(const NameIndex *ours, const NameIndex *theirs, const char *name);

/* Appends the names to the current error, shortened. */
void error_append_names(const FieldList *names);
