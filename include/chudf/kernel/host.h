/* The worker's side of the runtime: what must be in place before a kernel's code runs. */
#pragma once

#include "chudf/runtime/python.h"

#include "chudf/kernel/runtime.h"

#include <setjmp.h>

/* Memory that is handed out in order and given back all at once. A zeroed Arena is ready. */
typedef struct Arena {
    struct Chunk *newest;
    uint8_t *start; /* Of the first chunk, which is kept. */
    uint8_t *end;
    size_t size;
    PyObject *kept; /* A list of the objects that last as long as the memory, or NULL. */
    bool has_grown; /* It holds more than its first chunk. */
} Arena;

/* Where a kernel's memory and objects come from. */
typedef struct Allocator {
    Arena *arena;
    uint8_t *top;
    uint8_t *end;
    struct Dict *notes;
    bool is_large_row;
    PyObject *held;
} Allocator;

/* A kernel's copies of outside data. A zeroed one is closed. */
typedef struct Kept {
    Arena arena;
    Allocator other;  /* Its own, or the row's while it is being added to. */
    PyObject *guards; /* A list of what keeps the copies true. */
    size_t size;      /* The work of checking those, in items. */
    struct Dict *stand_ins;
    size_t most_bytes;
    Py_ssize_t most_guards;
    bool is_spoiled;
} Kept;

/* A guard is the tuple (how, holder, name, value). Without a value, the name must be absent.
 * chudf/_function/links.py makes the first three kinds. */
typedef enum Guarding {
    GUARD_IN_DICT, /* Or in the dict of a class. */
    GUARD_ATTRIBUTE,
    GUARD_RESULT, /* Of calling the holder. */
    GUARD_OWN,    /* As own_attribute gives it. */
    GUARD_CLASS,
    GUARD_CONTENT, /* As container_items gives it. */
} Guarding;

typedef struct Host {
    jmp_buf hand_back;
    Arena *arena;
    PyObject *held; /* A list of the objects that the kernel has made. */
    Kept *kept;
    int keeping; /* How deep it is in rt_begin_keeping. */

    /* Optional. Runs on each tick of a long loop. False hands the row back. */
    bool (*on_tick)(void *context);
    void *context;
} Host;

extern Host host;

/* Hands back if a call of CPython's has failed, and drops its exception. */
static inline void require_success(bool has_succeeded) {
    if (UNLIKELY(!has_succeeded)) {
        PyErr_Clear();
        rt_hand_back();
    }
}

void arena_shrink(Arena *arena);
void arena_free(Arena *arena);

/* Makes an object last until the row ends. It counts as `size` bytes of the row's memory. */
void arena_keep(PyObject *object, size_t size);

/* After a row, so that a large one leaves no memory behind. */
static inline void arena_leave(Arena *arena) {
    if (UNLIKELY(arena->has_grown))
        arena_shrink(arena);
}

/* Empties the arena that was entered, which must not have grown since. */
static inline void arena_rewind(const Arena *arena) {
    rt.top = arena->start;
    rt.notes = NULL;
    rt.decimal_context = NULL;
}

/* Empties the arena, and makes it the one that kernels allocate from. */
static inline void arena_enter(Arena *arena) {
    arena_leave(arena);
    host.arena = arena;
    rt.is_large_row = false;
    rt.end = arena->end;
    arena_rewind(arena);
}

/* A hand-back skips every cleanup, so each new reference goes straight into `host.held`. NULL
 * clears the exception and hands back. */
PyObject *host_hold(PyObject *object);

bool kept_open(Kept *kept);
void kept_close(Kept *kept);

/* After binding: from here on, rows may add only so much. */
void kept_settle(Kept *kept);
void keeping_abandon(void);
void scratch_forget(void);
/* Whether the row has written an attribute that the object itself does not hold yet. */
bool scratch_is_pending(PyObject *object);
void keep_guard(Guarding how, PyObject *holder, PyObject *name, PyObject *value);

/* False for NULL. */
bool guards_hold(PyObject *guards);

/* A new reference to what the instance itself holds under a name, or NULL with no exception. */
PyObject *own_attribute(PyObject *object, PyObject *name);

/* As PyDict_Next, for a list, a tuple or a set too. There, `value` is NULL. */
bool container_next(PyObject *container, Py_ssize_t *position, PyObject **key, PyObject **value);

/* A tuple of what rt_unbox_items gives, or NULL with an exception set. */
PyObject *container_items(PyObject *container);

/* A new reference, or NULL. The clock counts as in times.h, and `zone` may be None. */
PyObject *new_datetime(int64_t clock, PyObject *zone, bool fold);
