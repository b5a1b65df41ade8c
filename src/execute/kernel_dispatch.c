#include "chudf/execute/kernel_dispatch.h"

#include "chudf/base/clock.h"
#include "chudf/process/heartbeat.h"
#include "chudf/process/pipes.h"
#include "chudf/runtime/exceptions.h"

enum {
    TRIES = 4, /* The hand-backs in a row that start a rest. */
    MOST_CREDIT = 1024,
    ITEMS_PER_CREDIT = 32, /* Comparing this many items of globals takes what a row saves. */
    BINDING_COST = 128,
    FREE_BINDINGS = 2, /* One at the start, and one after set-up on first use. */
    FIRST_REST = 32,
    LONGEST_REST = 1 << 15,
};

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

static bool has_other_threads(void) {
    return PyThreadState_Next(PyInterpreterState_ThreadHead(PyInterpreterState_Main())) != NULL;
}

static int64_t cost_of_a_check(const KernelDispatch *dispatch) {
    return (int64_t)kernel_check_size(dispatch->kernel) / ITEMS_PER_CREDIT;
}

static void rest(KernelDispatch *dispatch) {
    dispatch->rest_left = dispatch->next_rest + TRIES * cost_of_a_check(dispatch);
    dispatch->next_rest = least(4 * dispatch->next_rest, LONGEST_REST);
    dispatch->spent = dispatch->answered - (TRIES - 1);
    if (!dispatch->is_profiled)
        hand_backs_announce(&dispatch->hand_backs, dispatch->execution->definition);
}

bool dispatch_prepare(KernelDispatch *dispatch) {
    dispatch->execution->flow->has_waited = false;
    if (dispatch->rest_left > 0) {
        dispatch->rest_left--;
        if (dispatch->is_profiled)
            hand_backs_add(&dispatch->hand_backs, SITE_UNBOUND, 0, 1);
        return false;
    }
    if (dispatch->is_ready && !dispatch->had_other_threads && !has_other_threads())
        return true;
    uint64_t binds = dispatch->kernel->binds;
    dispatch->had_other_threads = has_other_threads();
    dispatch->is_ready = kernel_refresh(dispatch->kernel);
    if (dispatch->kernel->binds != binds && binds >= FREE_BINDINGS)
        dispatch->spent += BINDING_COST;
    if (!dispatch->is_ready) {
        /* The note comes first, so it counts the rows of the rest in advance. */
        hand_backs_add(&dispatch->hand_backs, SITE_UNBOUND, 0,
                       dispatch->is_profiled ? 1 : dispatch->next_rest);
        rest(dispatch);
    }
    return dispatch->is_ready;
}

/* A kernel holds the GIL from one tick to the next, so other threads need frequent ticks. */
static Status let_python_run(KernelDispatch *dispatch) {
    enum { SWITCH_MS = 5, CHECK_COST_PER_MS = 1000 };
    if (has_other_threads()) {
        monitor_shorten_tick(SWITCH_MS + cost_of_a_check(dispatch) / CHECK_COST_PER_MS);
        PyEval_RestoreThread(PyEval_SaveThread());
    }
    dispatch->is_ready = false;
    return PyErr_CheckSignals() == 0 ? OK : exception_to_status(NULL);
}

/* Just before the timeout the row goes to CPython, so that the report has a traceback. */
static bool has_time(KernelDispatch *dispatch, int64_t now) {
    enum { LAST_MS = 300, LONGEST_HOLD_MS = 2000 };
    int64_t timeout_ms = dispatch->execution->definition->timeout_ms;
    dispatch->is_late =
        timeout_ms && now - dispatch->step_began_ms >= timeout_ms - least(timeout_ms / 4, LAST_MS);
    /* A LIMIT may be waiting for the rows that a generator has yielded. */
    return !dispatch->is_late && (!rt.rows || now - dispatch->began_ms < LONGEST_HOLD_MS);
}

static bool on_tick(void *context) {
    KernelDispatch *dispatch = context;
    int64_t now = now_ms();
    if (!dispatch->is_long) {
        dispatch->is_long = true;
        dispatch->began_ms = dispatch->step_began_ms = now;
        dispatch->rows_seen = 0;
    }
    monitor_rearm_inside_call();
    if (rt.rows != dispatch->rows_seen) {
        dispatch->rows_seen = rt.rows;
        dispatch->step_began_ms = now;
        monitor_rearm();
    }
    pipes_read_ahead();
    dispatch->failure = rt.rows ? heartbeat_beat() : OK;
    if (dispatch->failure == OK)
        dispatch->failure = let_python_run(dispatch);
    if (dispatch->failure == OK && has_time(dispatch, now) && kernel_is_current(dispatch->kernel))
        return true;
    rt.site = SITE_INTERRUPTED;
    return false;
}

void dispatch_open(KernelDispatch *dispatch, Execution *execution) {
    *dispatch = (KernelDispatch){.kernel = (Kernel *)execution->definition->kernel,
                                 .execution = execution,
                                 .spent = -MOST_CREDIT / 16,
                                 .is_profiled = hand_backs_are_profiled(),
                                 .next_rest = FIRST_REST};
    host.on_tick = on_tick;
    host.context = dispatch;
    rt.tick = &monitor_tick;
}

void dispatch_close(KernelDispatch *dispatch) { free(dispatch->hand_backs.counts); }

Status dispatch_end_block(const KernelDispatch *dispatch) {
    if (!dispatch->is_profiled)
        return OK;
    return hand_backs_save(&dispatch->hand_backs, dispatch->execution->definition,
                           dispatch->answered);
}

Status dispatch_hand_back(KernelDispatch *dispatch) {
    hand_backs_add(&dispatch->hand_backs, rt.site, rt.caller, 1);
    rt.site = rt.caller = SITE_UNKNOWN;
    PyErr_Clear();
    rt_release_objects();
    dispatch->is_ready = false;
    int64_t most = MOST_CREDIT + TRIES * cost_of_a_check(dispatch);
    if (dispatch->answered - dispatch->spent >= most) {
        dispatch->spent = dispatch->answered - most;
        dispatch->next_rest = FIRST_REST;
    }
    dispatch->spent += 1 + cost_of_a_check(dispatch);
    if (dispatch->spent > dispatch->answered && !dispatch->is_profiled)
        rest(dispatch);
    /* CPython gets the whole of the timeout, as it would with no kernel. */
    if (dispatch->is_long && !dispatch->is_late)
        monitor_rearm();
    return dispatch->failure;
}

Status dispatch_pause(KernelDispatch *dispatch) {
    if (dispatch->is_long)
        monitor_tick = true;
    dispatch->is_long = false;
    Flow *flow = dispatch->execution->flow;
    flow->has_waited = true;
    if (monitor_tick_is_due() && dispatch->is_ready)
        TRY(let_python_run(dispatch));
    return flow_pause(flow);
}
