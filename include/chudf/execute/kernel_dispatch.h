/* Decides when a kernel may answer a row, and does what CPython would do meanwhile. */
#pragma once

#include "chudf/execute/executor.h"
#include "chudf/execute/hand_backs.h"
#include "chudf/kernel/loader.h"

typedef struct KernelDispatch {
    Kernel *kernel;
    Execution *execution;
    bool is_ready;          /* No Python code has run since the kernel was found current. */
    bool had_other_threads; /* At that moment. */

    /* An answered row earns one credit, and a hand-back costs some. With none left, it rests. */
    int64_t answered;
    int64_t spent;
    int64_t rest_left;
    int64_t next_rest;
    HandBacks hand_backs;
    bool is_profiled;

    /* Of a row that has met a tick. */
    bool is_long;
    bool is_late;
    int64_t began_ms;
    int64_t step_began_ms;
    int64_t rows_seen;
    Status failure;
} KernelDispatch;

void dispatch_open(KernelDispatch *dispatch, Execution *execution);

void dispatch_close(KernelDispatch *dispatch);

MUST_USE Status dispatch_end_block(const KernelDispatch *dispatch);

bool dispatch_prepare(KernelDispatch *dispatch);

static ALWAYS_INLINE bool dispatch_is_prepared(const KernelDispatch *dispatch, const Flow *flow) {
    return dispatch->is_ready & !flow->has_waited;
}

/* If false, CPython must answer the current row. */
static ALWAYS_INLINE bool dispatch_uses_kernel(KernelDispatch *dispatch, const Flow *flow) {
    return LIKELY(dispatch_is_prepared(dispatch, flow)) || dispatch_prepare(dispatch);
}

/* After a hand-back, before CPython gets the row. */
MUST_USE Status dispatch_hand_back(KernelDispatch *dispatch);

MUST_USE Status dispatch_pause(KernelDispatch *dispatch);

static ALWAYS_INLINE bool dispatch_must_pause(const KernelDispatch *dispatch, const Flow *flow) {
    return UNLIKELY(dispatch->is_long || flow_pause_is_due(flow));
}

/* In place of flow_keep_moving. */
static ALWAYS_INLINE MUST_USE Status dispatch_keep_moving(KernelDispatch *dispatch,
                                                          const Flow *flow) {
    return dispatch_must_pause(dispatch, flow) ? dispatch_pause(dispatch) : OK;
}
