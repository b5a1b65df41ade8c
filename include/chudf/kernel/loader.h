/* A compiled function in the worker: its shared object, and its copy of the function's globals. */
#pragma once

#include "chudf/kernel/host.h"

#include "chudf/kernel/objects.h"
#include "chudf/kernel/wire.h"

typedef struct Kernel {
    PyObject_HEAD KernelRow *row;
    KernelBind *bind;
    PyObject *resolve; /* Gives what chudf._function.links.resolve does. */
    PyObject *guards;  /* NULL while the kernel is not bound. */
    PyObject *watched;
    PyObject *held;
    size_t watched_size; /* The work of one kernel_is_current, in items. */
    uint64_t binds;
    Arena constants;
    Arena rows;
} Kernel;

extern PyTypeObject kernel_class;

/* Whether every name and container that the kernel has read is still as it was. This must hold
 * before a row, so ask again whenever Python code may have run. */
bool kernel_is_current(const Kernel *kernel);

/* Binds the kernel again unless it is current. False if the globals no longer suit it. */
bool kernel_refresh(Kernel *kernel);

/* A hand-back returns to the caller's `_setjmp(host.hand_back)`, and leaves half a result. */
static ALWAYS_INLINE void kernel_run(Kernel *kernel, const Slice *values, Buffer *outs,
                                     size_t stride) {
    arena_enter(&kernel->rows);
    rt.rows = 0;
    kernel->row(values, outs, stride);
    arena_leave(&kernel->rows);
}
