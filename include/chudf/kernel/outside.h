/* CPython's own objects, as a kernel reads them. None of this runs Python code. */
#pragma once

#include "chudf/kernel/dicts.h"
#include "chudf/kernel/dynamic.h"
#include "chudf/kernel/objects.h"

/* Between these two, what is allocated and read lasts until the kernel is bound again, and is
 * guarded until then. They nest, and binding is inside them from its start. */
EXPORTED void rt_begin_keeping(void);
EXPORTED void rt_end_keeping(void);

/* NULL if the object has none yet. */
EXPORTED Instance *rt_stand_in_for(Object object);
EXPORTED void rt_add_stand_in(Object object, Instance *instance);

/* What the object itself holds under a name, or NULL. Only while keeping. */
EXPORTED Object rt_own_attribute(Object object, Object name);

/* The same at any time, and unguarded. It lasts until rt_release_objects. */
EXPORTED Object rt_peek_attribute(Object object, Object name);

typedef void ForgetSlot(Instance *instance);
typedef Object BoxSlot(Instance *instance);

/* See scratch.c. */
EXPORTED void rt_note_scratch(Instance *instance, ForgetSlot *forget, BoxSlot *box, Object name);
EXPORTED void rt_commit_scratch(void);

/* An instance of a subclass of int, float, str or bytes as one of that class. Any other as it is.
 */
EXPORTED Object rt_builtin_value(Object object);

/* Makes the object last as long as the memory that is being allocated from. */
EXPORTED Object rt_hold_object(Object object);

/* Whether a container, with all that it holds, is small enough to copy. */
EXPORTED bool rt_is_small(Object container);

/* The Objects in a container; for a dict, each key and then its value. */
EXPORTED List *rt_unbox_items(Object container);

EXPORTED PURE bool rt_is_bare_tuple(Object tuple, int64_t size);
EXPORTED PURE bool rt_is_opaque(Object object); /* It is neither None nor a bool. */
EXPORTED bool rt_fits_wide(Object number);
EXPORTED bool rt_has_no_surrogate(Object text);

/* Of lists, tuples, dicts and sets. What they give is borrowed from the container. */
EXPORTED int64_t rt_object_size(Object container);
/* Hands back unless it is a mapping proxy of a plain dict. */
EXPORTED Object rt_proxied_dict(Object proxy);
EXPORTED Object rt_item_at(Object items, int64_t index);
EXPORTED Object rt_object_slice(Object items, int64_t start, int64_t stop, int64_t step);
EXPORTED Object rt_object_lookup(Object table, Object key);
EXPORTED bool rt_object_next(Object table, int64_t size, int64_t *position, Object *key,
                             Object *value);

/* Gives the set its `order`. The objects are its items. */
EXPORTED void rt_find_set_order(Dict *set, const List *objects);

/* The tuple of a union such as `int | None`, or NULL for any other object. */
EXPORTED Object rt_union_members(Object object);

/* Of objects whose class the kernel does not know. Each hands back where Python code would run. */
EXPORTED Object rt_attribute(Object object, Object name);
EXPORTED bool rt_is_instance(Object object, Object class);
EXPORTED bool rt_object_truth(Object object);
EXPORTED PURE bool rt_equals_only_itself(Object object);

EXPORTED COLD Object rt_make_name(Str text, Object *place);

/* The interned str, which is made when it is first needed. */
static ALWAYS_INLINE Object rt_name(Str text, Object *place) {
    return LIKELY(*place) ? *place : rt_make_name(text, place);
}

static ALWAYS_INLINE uint64_t rt_hash_address(const void *address) {
    return rt_hash_mix((uintptr_t)address, 0);
}

static ALWAYS_INLINE void rt_share_list(List *list) { list->capacity = SHARED; }

static ALWAYS_INLINE void rt_share_dict(Dict *dict) { dict->capacity = SHARED; }
