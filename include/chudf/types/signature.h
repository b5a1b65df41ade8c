/* YQL's spelling of types, as in Callable<(String?, Int64?)->String>. Several YQL types share a
 * ClickHouse type, so each node keeps both. */
#pragma once

#include "chudf/types/type.h"

typedef struct YqlType YqlType;

struct YqlType {
    const char *family; /* "Uint32", "Optional", "Struct" and so on. */
    const Type *type;   /* NULL for the Callable. */
    char *name;         /* As an argument or a member; NULL where there is none. */
    YqlType *children;  /* Named members are sorted. */
    size_t child_count;
};

/* Gives a Callable, whose children are the arguments and then the result. Failures are FAIL_USAGE
 * and leave nothing to free. */
MUST_USE Status signature_parse(Slice text, YqlType *callable);
void signature_free(YqlType *node);
