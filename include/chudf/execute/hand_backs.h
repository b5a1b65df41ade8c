/* Counts the rows that a kernel hands back at each of its sites, and tells the user of them. */
#pragma once

#include "chudf/execute/definition.h"

/* Beside the kernel's own sites. chudf._function.hand_backs has their reasons. */
enum { SITE_UNKNOWN = 0, SITE_UNBOUND = -1, SITE_INTERRUPTED = -2 };

typedef struct HandBackCount {
    int32_t site;
    int32_t caller;
    int64_t rows;
} HandBackCount;

/* Zeroed, it is ready. */
typedef struct HandBacks {
    HandBackCount *counts;
    size_t size;
    bool is_announced;
} HandBacks;

void hand_backs_add(HandBacks *hand_backs, int32_t site, int32_t caller, int64_t rows);

/* Says that the kernel rests, and why, unless it has been said. */
void hand_backs_announce(HandBacks *hand_backs, const Definition *definition);

/* Under `chudf profile` a kernel tries every row, and the counts are saved after each block. */
bool hand_backs_are_profiled(void);
MUST_USE Status hand_backs_save(const HandBacks *hand_backs, const Definition *definition,
                                int64_t answered);
