#include "chudf/kernel/host.h"

#include "chudf/kernel/dynamic.h"

#include <stdlib.h>

enum { FIRST_CHUNK = 1 << 20, MOST_FOR_A_ROW = 64 << 20, MOST_FOR_GLOBALS = 1 << 30 };

typedef struct Chunk {
    struct Chunk *older;
    uint8_t bytes[];
} Chunk;

static const atomic_bool NO_TICK;

Runtime rt = {.tick = &NO_TICK};
Host host;
Dynamic rt_raised;

void rt_hand_back(void) {
    rt_raised.tag = TAG_NONE;
    scratch_forget();
    if (host.keeping)
        keeping_abandon();
    _longjmp(host.hand_back, 1);
}

void rt_hand_back_at(int32_t site) {
    rt.site = site;
    rt_hand_back();
}

bool rt_pause(uint8_t tick) { return !tick || !host.on_tick || host.on_tick(host.context); }

/* The bytes that the arena may still take, which must be `size` or more. */
static size_t room_for(const Arena *arena, size_t size) {
    size_t left = (host.keeping ? MOST_FOR_GLOBALS : MOST_FOR_A_ROW) - arena->size;
    rt_require(size <= left);
    return left;
}

void arena_keep(PyObject *object, size_t size) {
    Arena *arena = host.arena;
    room_for(arena, size);
    arena->size += size;
    arena->has_grown = true;
    arena->kept = arena->kept ? arena->kept : PyList_New(0);
    rt_require(arena->kept && PyList_Append(arena->kept, object) == 0);
}

void rt_grow_arena(size_t size) {
    Arena *arena = host.arena;
    size_t left = room_for(arena, size);
    size_t room = size > FIRST_CHUNK / 2 ? size + FIRST_CHUNK / 2 : FIRST_CHUNK;
    room = room < left ? room : left;
    Chunk *chunk = malloc(sizeof(Chunk) + room);
    rt_require(chunk);
    chunk->older = arena->newest;
    arena->newest = chunk;
    arena->size += room;
    arena->has_grown = true;
    rt.is_large_row = chunk->older != NULL;
    rt.top = chunk->bytes;
    rt.end = chunk->bytes + room;
    if (!chunk->older && room == FIRST_CHUNK) {
        arena->start = rt.top;
        arena->end = rt.end;
    }
}

void arena_shrink(Arena *arena) {
    while (arena->newest && arena->newest->bytes != arena->start) {
        Chunk *chunk = arena->newest;
        arena->newest = chunk->older;
        free(chunk);
    }
    Py_CLEAR(arena->kept);
    arena->size = arena->start ? FIRST_CHUNK : 0;
    arena->has_grown = false;
}

void arena_free(Arena *arena) {
    arena->start = arena->end = NULL;
    arena_shrink(arena);
}
