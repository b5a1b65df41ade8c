/* Concurrent calls, of rows or of batches: a window of jobs in flight, answered in order.
 * chudf._function.concurrency runs them. */
#include "chudf/execute/job.h"

#include "chudf/base/memory.h"
#include "chudf/runtime/calls.h"

/* Waiting jobs keep every slot busy while the oldest call is slow. */
enum { ROWS_PER_SLOT = 4, LARGEST_WINDOW = 1 << 16 };

/* What the runner's `wait` returns. */
typedef enum Progress { AWAITS_TURN, RUNNING, DONE } Progress;

typedef struct Window {
    Executor executor;
    PyObject *runner;
    PendingCalls pending;
    Job *jobs; /* A ring. The one after the last in flight is being filled. */
    size_t capacity;
    size_t oldest;
    size_t in_flight;
    bool has_failed;
} Window;

static MethodName submit_method = {.text = "submit"};
static MethodName wait_method = {.text = "wait"};
static MethodName check_method = {.text = "check"};

static Job *filling(Window *window) {
    return &window->jobs[(window->oldest + window->in_flight) % window->capacity];
}

/* The runner calls this as soon as a call returns, because the function may reuse the object that
 * it returned in its next call. */
static PyObject *deliver(PyObject *jobs, PyObject *const *arguments, Py_ssize_t Py_UNUSED(count)) {
    attempt_end((Job *)PyCapsule_GetPointer(jobs, NULL) + PyLong_AsSize_t(arguments[0]),
                arguments[1]);
    Py_RETURN_NONE;
}

static Status start(Window *window, Job *job, size_t from, size_t to) {
    OWNED arguments = attempt_begin(job, from, to);
    if (!arguments)
        return OK;
    OWNED request = Py_BuildValue("(nO)", (Py_ssize_t)(job - window->jobs), arguments);
    job->handle = request ? call_method(window->runner, &submit_method, request) : NULL;
    return job->handle ? OK : exception_to_status(NULL);
}

static Status await(Window *window, Job *job) {
    Flow *flow = window->executor.execution->flow;
    if (!job->handle)
        return OK;
    for (;;) {
        OWNED answer = call_method(window->runner, &wait_method, job->handle);
        if (!answer) {
            Status status = exception_to_status(NULL);
            error_set_rows(job->first_row, flow->input.row);
            return status;
        }
        Progress progress = (Progress)PyLong_AsLong(answer);
        if (progress == DONE)
            break;
        TRY(progress == AWAITS_TURN ? flow_pause_with_heartbeat(flow) : flow_pause(flow));
    }
    OWNED checked = call_method(job->handle, &check_method, NULL);
    if (!checked)
        attempt_end(job, NULL);
    Py_CLEAR(job->handle);
    return OK;
}

static Status run_attempt(Executor *executor, Job *job, size_t from, size_t to) {
    TRY(start((Window *)executor, job, from, to));
    return await((Window *)executor, job);
}

static Status finish_oldest(Window *window) {
    Job *job = &window->jobs[window->oldest];
    Status status = await(window, job);
    status = status == OK ? job_finish(job, &window->executor, run_attempt) : status;
    window->has_failed = status != OK;
    TRY(status);
    window->oldest = (window->oldest + 1) % window->capacity;
    window->in_flight--;
    return OK;
}

static Status submit(Window *window) {
    Job *job = filling(window);
    if (job->rows == 0)
        return OK;
    TRY(job->called_rows ? start(window, job, 0, job->called_rows) : OK);
    window->in_flight++;
    return window->in_flight == window->capacity ? finish_oldest(window) : OK;
}

static void note_held_rows(Window *window) {
    Flow *flow = window->executor.execution->flow;
    flow->holds_rows =
        window->in_flight > 0 || (filling(window)->rows > 0 && !flow->input.is_counted);
}

static Status settle(Executor *executor, bool keeps_batch) {
    Window *window = (Window *)executor;
    if (window->has_failed)
        return OK;
    TRY(keeps_batch ? OK : submit(window));
    while (window->in_flight > 0)
        TRY(finish_oldest(window));
    note_held_rows(window);
    return OK;
}

static Status run_block(Executor *executor) {
    Window *window = (Window *)executor;
    Execution *execution = executor->execution;
    Input *input = &execution->flow->input;
    while (input->rows_left > 0) {
        Job *job = filling(window);
        if (!job->execution)
            job_open(job, execution, &window->pending);
        TRY(job_fill(job));
        TRY(job_is_full(job) ? submit(window) : OK);
        note_held_rows(window);
    }
    if (jobs_block_goes_on(execution))
        return OK;
    TRY(settle(executor, false));
    for (size_t i = 0; i < window->capacity; i++)
        job_trim(&window->jobs[i]);
    shared_block_close(&execution->arguments.shared_block, &input->reader);
    return OK;
}

static void close_window(Executor *executor) {
    Window *window = (Window *)executor;
    OWNED is_still = PyObject_CallMethod(window->runner, "close", NULL);
    PyErr_Clear();
    Py_CLEAR(window->runner);
    executor->execution->is_in_use = is_still != Py_True;
    if (executor->execution->is_in_use)
        return;
    for (size_t i = 0; i < window->capacity; i++)
        job_close(&window->jobs[i]);
    free(window->jobs);
    pending_calls_free(&window->pending);
}

Executor *concurrent_executor_open(Execution *execution) {
    static PyMethodDef method = {"deliver", (PyCFunction)(void (*)(void))deliver, METH_FASTCALL,
                                 NULL};
    const Definition *definition = execution->definition;
    size_t capacity =
        definition->concurrency * (definition->mode == MODE_BATCH ? 1 : ROWS_PER_SLOT);
    capacity = capacity < LARGEST_WINDOW ? capacity : LARGEST_WINDOW;
    Job *jobs = NEW(Job, capacity);
    OWNED capsule = PyCapsule_New(jobs, NULL, NULL);
    PyObject *runner = capsule
                           ? python_call("chudf._function.concurrency", "runner_for", "(ONd)",
                                         definition->function, PyCFunction_New(&method, capsule),
                                         (double)definition->timeout_ms / 1000)
                           : NULL;
    if (!runner) {
        free(jobs);
        return NULL;
    }
    Window *window = NEW(Window, 1);
    *window = (Window){.runner = runner, .jobs = jobs, .capacity = capacity};
    window->executor = (Executor){
        .run_block = run_block, .settle = settle, .close = close_window, .execution = execution};
    return &window->executor;
}
