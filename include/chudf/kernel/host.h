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

typedef struct Host {
    jmp_buf hand_back;
    Arena *arena;
    PyObject *held;    /* A list of the objects that the kernel has made. */
    PyObject *watched; /* While a kernel is being bound, a list of (container, its items). */

    /* Optional. Runs on each tick of a long loop. False hands the row back. */
    bool (*on_tick)(void *context);
    void *context;
} Host;

extern Host host;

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

/* A tuple of what rt_unbox_items gives, or NULL with an exception set. */
PyObject *container_items(PyObject *container);
