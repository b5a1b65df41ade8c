/* What every kernel stands on: handing a row back, and memory that lasts for one row.
 *
 * A runtime function either gives exactly what CPython would, or calls rt_hand_back. The binary
 * exports these functions to kernels, and their prefix keeps them clear of other libraries. */
#pragma once

#include "chudf/base/compiler.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))
#define PURE __attribute__((pure))

/* For a kernel's routines whose time to compile matters more than their speed. */
#ifdef __clang__
#define SELDOM_RUN __attribute__((cold, noinline, optnone))
#else
#define SELDOM_RUN __attribute__((cold, noinline, optimize("O0")))
#endif

typedef __int128 Wide;
typedef unsigned __int128 UnsignedWide;
typedef uint8_t Unit; /* Stands for a value that the compiler knows, such as None. */

typedef struct Runtime {
    uint8_t *top; /* The free part of the arena. */
    uint8_t *end;
    const atomic_bool *tick;

    /* Numbers of the kernel's sites: where the row would hand back now, and the user's last call
     * of a routine that does not know the user's line. */
    int32_t site;
    int32_t caller;

    int64_t frames_left;
    uintptr_t stack_limit;
    int64_t call_budget;                  /* How deep recursion may go, in Python frames. */
    int64_t rows;                         /* How many a table function has yielded. */
    struct Dict *notes;                   /* See notes.h. NULL until the row needs one. */
    struct LocalContext *decimal_context; /* Inside `with localcontext()`. See decimals.h. */
    bool is_large_row; /* It has outgrown the arena's first chunk, so spare room is dear. */
} Runtime;

EXPORTED extern Runtime rt __asm__("chudf_rt");

/* Leaves the kernel, so that CPython runs the row from its start. */
EXPORTED COLD _Noreturn void rt_hand_back(void);
EXPORTED COLD _Noreturn void rt_hand_back_at(int32_t site);

/* A macro, since thousands of inlined calls slow the C compiler down. */
#define REQUIRE(condition, site) (UNLIKELY(!(condition)) ? rt_hand_back_at(site) : (void)0)

/* False hands the row back. It changes nothing that a kernel reads, and so is declared pure, which
 * lets a loop keep its values in registers. `tick` keeps the C compiler from merging two calls. */
EXPORTED COLD PURE bool rt_pause(uint8_t tick);

EXPORTED COLD void rt_grow_arena(size_t size);

static ALWAYS_INLINE void rt_require(bool condition) {
    if (UNLIKELY(!condition))
        rt_hand_back();
}

/* Every loop that the user wrote calls this, so that the worker's other duties go on. */
static ALWAYS_INLINE void rt_poll(void) {
    uint8_t tick = *(const volatile uint8_t *)rt.tick;
    if (UNLIKELY(tick))
        rt_require(rt_pause(tick));
}

static ALWAYS_INLINE void rt_reset_depth(void) {
    enum { MOST_STACK = 2 << 20 };
    rt.frames_left = rt.call_budget;
    rt.stack_limit = (uintptr_t)__builtin_frame_address(0) - MOST_STACK;
}

/* These two surround a call that may recur. */
static ALWAYS_INLINE void rt_enter(int64_t frames, int32_t site) {
    rt.frames_left -= frames;
    REQUIRE(rt.frames_left >= 0 && (uintptr_t)__builtin_frame_address(0) > rt.stack_limit, site);
    rt_poll();
}

static ALWAYS_INLINE void rt_leave(int64_t frames) { rt.frames_left += frames; }

/* Room for `size` bytes at the top of the arena, which the caller then moves past those it used. */
static ALWAYS_INLINE uint8_t *rt_reserve(size_t size) {
    if (UNLIKELY(size > (size_t)(rt.end - rt.top)))
        rt_grow_arena(size);
    return rt.top;
}

static ALWAYS_INLINE void *rt_allocate(size_t size) {
    uint8_t *start = rt_reserve(size + _Alignof(Wide));
    start += -(uintptr_t)start % _Alignof(Wide);
    rt.top = start + size;
    return start;
}
