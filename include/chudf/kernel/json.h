/* json.loads and json.dumps, on dynamic values. */
#pragma once

#include "chudf/kernel/dynamic.h"

/* False where CPython raises JSONDecodeError. */
EXPORTED bool rt_json_load(Str text, bool is_strict, Dynamic *value);

/* The text in bytes that json.loads is given. Any encoding but plain UTF-8 hands back. */
EXPORTED Str rt_json_decode(Str bytes);

enum { JSON_ONLY_ASCII = 1, JSON_SORTS_KEYS = 2, JSON_ALLOWS_NAN = 4, JSON_INDENTS = 8 };

/* What to write in place of a value that has no tag of JSON's. */
typedef Dynamic (*JsonSubstitute)(Dynamic value, const void *context);

EXPORTED Str rt_json_dump(Dynamic value, int options, Str indent, Str after_item, Str after_key,
                          JsonSubstitute substitute, const void *context);

/* CPython counts each level of nesting against its limit of recursion, after a few frames of the
 * json module's own. */
static ALWAYS_INLINE int64_t rt_json_most_depth(void) {
    enum { MOST_DEPTH = 256, OWN_FRAMES = 8 };
    return rt.frames_left - OWN_FRAMES < MOST_DEPTH ? rt.frames_left - OWN_FRAMES : MOST_DEPTH;
}
