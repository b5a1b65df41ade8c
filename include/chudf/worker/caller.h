/* How to fail where neither a descriptor nor the command says whether a function or executable()
 * has started us. The first needs no break, which would hide the traceback, and a pool could even
 * take it for a row. The second, by default, takes anything else for a success. */
#pragma once

#include "chudf/execute/flow.h"

typedef struct Caller {
    bool is_unknown;
    const char *target;
    bool has_loaded; /* The function did, and is no table function. */
} Caller;

/* It may discard the input, and may find out that the output needs a header. */
bool caller_needs_break(const Caller *caller, Flow *flow);
