/* json.loads and json.dumps, on dynamic values. */
#pragma once

#include "chudf/kernel/dynamic.h"

/* What stands in place of a value. */
typedef Dynamic (*JsonSubstitute)(Dynamic value, const void *context);

/* False where CPython raises JSONDecodeError. The two hooks may be NULL. One is given the text of
 * each finite float, and the other each dict. */
EXPORTED bool rt_json_load(Str text, bool is_strict, JsonSubstitute float_hook,
                           const void *float_context, JsonSubstitute dict_hook,
                           const void *dict_context, Dynamic *value);

/* The text in bytes that json.loads is given. Any encoding but plain UTF-8 hands back. */
EXPORTED Str rt_json_decode(Str bytes);

enum { JSON_ONLY_ASCII = 1, JSON_SORTS_KEYS = 2, JSON_ALLOWS_NAN = 4, JSON_INDENTS = 8 };

/* `substitute` is given each value that has no tag of JSON's. If it is NULL, those hand back. */
EXPORTED Str rt_json_dump(Dynamic value, int options, Str indent, Str after_item, Str after_key,
                          JsonSubstitute substitute, const void *context);

/* CPython counts each level of nesting against its limit of recursion, after a few frames of the
 * json module's own. */
static ALWAYS_INLINE int64_t rt_json_most_depth(void) {
    enum { MOST_DEPTH = 256, OWN_FRAMES = 8 };
    return rt.frames_left - OWN_FRAMES < MOST_DEPTH ? rt.frames_left - OWN_FRAMES : MOST_DEPTH;
}

static ALWAYS_INLINE Dict *rt_json_object(void) {
    enum { ROOM = 8, LEAST_ROOM = 4 };
    return rt.is_large_row ? rt_dict_with_room(LEAST_ROOM, sizeof(Dynamic), sizeof(Dynamic))
                           : rt_dict_with_room(ROOM, sizeof(Dynamic), sizeof(Dynamic));
}

/* A key that comes again keeps its place, and takes the later value. True for a new one. */
static ALWAYS_INLINE bool rt_put_member(Dict *dict, Str key, Dynamic value) {
    uint32_t hash = (uint32_t)rt_hash_str(key);
    int64_t entry = rt_dict_first(dict, hash);
    while (UNLIKELY(entry != NO_ENTRY) && !rt_str_equal(rt_str_in(KEY(Dynamic, dict, entry)), key))
        entry = rt_dict_next(dict, entry);
    bool is_new = entry == NO_ENTRY;
    if (LIKELY(is_new)) {
        entry = rt_dict_add(dict, hash, sizeof(Dynamic), sizeof(Dynamic));
        KEY(Dynamic, dict, entry) = rt_dynamic_str(key);
    }
    VALUE(Dynamic, dict, entry) = value;
    return is_new;
}
