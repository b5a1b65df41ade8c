/* Any value, as a tag and a payload. Its lists and tuples are Lists of Dynamic, and its dicts have
 * Dynamic keys and values. Each kernel numbers its other types from FIRST_OWN_TAG on. */
#pragma once

#include "chudf/kernel/dicts.h"

typedef enum Tag {
    TAG_NONE,
    TAG_BOOL,
    TAG_INT,
    TAG_FLOAT,
    TAG_BYTES,
    TAG_LIST,
    TAG_SEQUENCE,
    TAG_DICT,
    FIRST_OWN_TAG,
} Tag;

typedef struct Dynamic {
    uint64_t bits;
    uint32_t size; /* Of a str or bytes. In an int, 1 if `bits` is the address of a Wide. */
    int32_t tag;   /* For a str, the complement of its length. */
} Dynamic;

/* An instance begins with this. A byte for the state of each slot and the slots follow. */
typedef struct Instance {
    void *origin; /* The object that it stands for, if it is one of CPython's own. */
} Instance;

/* The slots of CPython's own objects are unset until they are first read. */
enum { SLOT_UNSET, SLOT_SET, SLOT_ABSENT };

static ALWAYS_INLINE Instance *rt_instance(size_t size, size_t slots, void *origin) {
    Instance *instance = rt_allocate(size);
    instance->origin = origin;
    memset(instance + 1, SLOT_UNSET, slots);
    return instance;
}

#define NEW_INSTANCE(Layout, origin)                                                               \
    rt_instance(sizeof(Layout), sizeof((Layout *)0)->states, origin)

/* A generator begins with this. Its routine's values follow. */
typedef struct Generator {
    bool (*resume)(struct Generator *self, void *item);
    int32_t state; /* Which Suspend it stopped at, or one of these: */
} Generator;

enum { GENERATOR_RUNNING = -1, GENERATOR_ENDED = -2 };

/* Whether it has yielded an item. */
static ALWAYS_INLINE bool rt_resume(Generator *generator, void *item, int32_t site) {
    if (generator->state == GENERATOR_ENDED)
        return false;
    REQUIRE(generator->state != GENERATOR_RUNNING, site);
    rt_enter(1, site);
    bool has_yielded = generator->resume(generator, item);
    rt_leave(1);
    return has_yielded;
}

/* A `resume` begins with this, which gives the state to go on from, and returns one of the next
 * two. */
static ALWAYS_INLINE int32_t rt_run(Generator *generator) {
    int32_t state = generator->state;
    generator->state = GENERATOR_RUNNING;
    return state;
}

static ALWAYS_INLINE bool rt_suspend(Generator *generator, int32_t state) {
    generator->state = state;
    return true;
}

static ALWAYS_INLINE bool rt_end(Generator *generator) {
    generator->state = GENERATOR_ENDED;
    return false;
}

/* The status of a call. While an exception is on its way to a handler, it is not None. */
EXPORTED extern Dynamic rt_raised;

static ALWAYS_INLINE bool rt_is_raised(void) { return UNLIKELY(rt_raised.tag != TAG_NONE); }

static ALWAYS_INLINE void rt_raise(Dynamic exception) { rt_raised = exception; }

static ALWAYS_INLINE Dynamic rt_catch(void) {
    Dynamic exception = rt_raised;
    rt_raised.tag = TAG_NONE;
    return exception;
}

static ALWAYS_INLINE bool rt_holds_str(Dynamic value) { return value.tag < 0; }

static ALWAYS_INLINE Dynamic rt_dynamic_str(Str text) {
    return (Dynamic){(uintptr_t)text.data, text.size, ~(int32_t)text.length};
}

static ALWAYS_INLINE Dynamic rt_dynamic_bytes(Str bytes) {
    return (Dynamic){(uintptr_t)bytes.data, bytes.size, TAG_BYTES};
}

static ALWAYS_INLINE void *rt_address_in(Dynamic value) {
    void *address;
    memcpy((void *)&address, &value.bits, sizeof address);
    return address;
}

static ALWAYS_INLINE Str rt_str_in(Dynamic value) {
    return (Str){rt_address_in(value), value.size, ~(uint32_t)value.tag};
}

static ALWAYS_INLINE Str rt_bytes_in(Dynamic value) {
    return rt_bytes(rt_address_in(value), value.size);
}

/* Any other payload. One that is larger than `bits` is copied to the arena. */
static ALWAYS_INLINE Dynamic rt_dynamic(int32_t tag, const void *payload, size_t size) {
    Dynamic value = {.tag = tag};
    if (size <= sizeof value.bits)
        memcpy(&value.bits, payload, size);
    else
        value.bits = (uintptr_t)memcpy(rt_allocate(size), payload, size);
    return value;
}

static ALWAYS_INLINE void rt_payload_in(Dynamic value, void *payload, size_t size) {
    memcpy(payload, size <= sizeof value.bits ? &value.bits : rt_address_in(value), size);
}

static ALWAYS_INLINE Dynamic rt_dynamic_int(Wide number) {
    if (LIKELY(rt_is_narrow(number)))
        return (Dynamic){(uint64_t)number, 0, TAG_INT};
    Dynamic value = rt_dynamic(TAG_INT, &number, sizeof number);
    value.size = 1;
    return value;
}

static ALWAYS_INLINE Wide rt_int_in(Dynamic value) {
    return UNLIKELY(value.size) ? *(const Wide *)rt_address_in(value) : (int64_t)value.bits;
}
