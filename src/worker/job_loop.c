/* Batch mode and concurrent calls: a window of jobs, answered in order. */
#include "chudf/worker/job.h"

#include "chudf/base/memory.h"
#include "chudf/process/pipes.h"
#include "chudf/runtime/calls.h"
#include "chudf/worker/arguments.h"

enum {
    /* Waiting jobs keep every slot busy while the oldest call is slow. */
    ROWS_PER_SLOT = 4,
    LARGEST_WINDOW = 1 << 16,
    /* Where the input does not mark its blocks, a batch ends at this size, or at a pause. */
    UNCOUNTED_ROWS = 1 << 16,
    POOL_PAUSE_MS = 1,
    PAUSE_MS = 20,
};

typedef struct Window {
    Worker *worker;
    PyObject *runner; /* From chudf._function.concurrency, or NULL to call directly. */
    Job *jobs;        /* A ring. The one after the last in flight is being filled. */
    size_t capacity;
    size_t oldest;
    size_t in_flight;
} Window;

static Job *filling(Window *window) {
    return &window->jobs[(window->oldest + window->in_flight) % window->capacity];
}

static MethodName submit_method = {.text = "submit"};
static MethodName wait_method = {.text = "wait"};
static MethodName result_method = {.text = "result"};

static Status finish_oldest(Window *window) {
    Worker *worker = window->worker;
    Job *job = &window->jobs[window->oldest];
    for (bool done = !job->handle; !done;) {
        OWNED answer = call_method(window->runner, &wait_method, job->handle);
        if (!answer) {
            worker->failed_row = job->first_row;
            worker->failed_last_row = worker->input.row;
            return exception_to_status(NULL);
        }
        done = answer == Py_True;
        if (!done)
            TRY(worker_pause(worker));
    }
    OWNED result = job->handle ? call_method(job->handle, &result_method, NULL) : NULL;
    Py_CLEAR(job->handle);
    window->oldest = (window->oldest + 1) % window->capacity;
    window->in_flight--;
    TRY(job_finish(job, worker, result, IN_FUNCTION));
    return worker_keep_moving(worker);
}

static Status finish_in_flight(Window *window) {
    while (window->in_flight > 0)
        TRY(finish_oldest(window));
    return OK;
}

static Status call_now(Window *window, Job *job) {
    Worker *worker = window->worker;
    size_t place = IN_FUNCTION;
    OWNED arguments = job->called_rows ? job_arguments(job, worker, &place) : NULL;
    OWNED result = arguments ? PyObject_Call(worker->callable, arguments, NULL) : NULL;
    TRY(job_finish(job, worker, result, place));
    return worker_keep_moving(worker);
}

static Status submit(Window *window) {
    Job *job = filling(window);
    if (job->rows == 0)
        return OK;
    if (!window->runner)
        return call_now(window, job);
    if (job->called_rows) {
        size_t place;
        OWNED arguments = job_arguments(job, window->worker, &place);
        if (!arguments) {
            /* The earlier rows come first. Then the same failure is met again, in its turn. */
            PyErr_Clear();
            TRY(finish_in_flight(window));
            return call_now(window, job);
        }
        job->handle = call_method(window->runner, &submit_method, arguments);
        if (!job->handle)
            return exception_to_status(NULL);
    }
    window->in_flight++;
    return window->in_flight == window->capacity ? finish_oldest(window) : OK;
}

static Status finish_all(Window *window) {
    TRY(submit(window));
    return finish_in_flight(window);
}

static size_t rows_per_job(const Worker *worker) {
    if (worker->mode == MODE_ROW)
        return 1;
    return worker->batch_size         ? worker->batch_size
           : worker->input.is_counted ? SIZE_MAX
                                      : UNCOUNTED_ROWS;
}

static bool block_goes_on(const Worker *worker) {
    if (worker->input.is_counted || worker->input.reader.ended)
        return false;
    return pipes_ready(worker->mode == MODE_ROW                ? 0
                       : worker->spec && worker->spec->is_pool ? POOL_PAUSE_MS
                                                               : PAUSE_MS);
}

/* Answers the rows before an input error, which stands unless one of them fails. */
static Status fail_in_order(Window *window, Status status) {
    Worker *worker = window->worker;
    Error error = *last_error();
    uint64_t failed_row = worker->failed_row;
    worker->failed_row = 0;
    if (status == FAIL_INPUT)
        TRY(finish_all(window));
    worker->failed_row = failed_row;
    error_restore(&error);
    return status;
}

/* The input pauses inside a row. A counted block stays one batch. */
static Status answer_held_rows(Window *window) {
    window->worker->failed_row = 0;
    return window->worker->input.is_counted ? finish_in_flight(window) : finish_all(window);
}

static void note_held_rows(Window *window) {
    Worker *worker = window->worker;
    worker->holds_rows =
        window->in_flight > 0 || (filling(window)->rows > 0 && !worker->input.is_counted);
}

static Status answer_block(Window *window) {
    Worker *worker = window->worker;
    size_t most = rows_per_job(worker);
    while (worker->input.rows_left > 0) {
        Job *job = filling(window);
        if (!job->copies)
            job_open(job, worker);
        note_held_rows(window);
        Status status = job_fill(job, worker, most);
        if (status == INPUT_PAUSED)
            TRY(answer_held_rows(window));
        else if (status != OK)
            return fail_in_order(window, status);
        else if (job_is_full(job, worker, most))
            TRY(submit(window));
    }
    if (block_goes_on(worker))
        return OK;
    TRY(finish_all(window));
    for (size_t i = 0; i < window->capacity; i++)
        if (window->jobs[i].copies)
            job_trim(&window->jobs[i], worker);
    if (worker->shared_block && Py_REFCNT(worker->shared_block) > 1)
        shared_block_adopt(worker->shared_block, reader_detach(&worker->input.reader));
    Py_CLEAR(worker->shared_block);
    return OK;
}

static Status answer_all(Window *window) {
    for (;;) {
        bool more;
        note_held_rows(window);
        Status status = worker_next_block(window->worker, &more);
        if (status == INPUT_PAUSED) {
            TRY(answer_held_rows(window));
            continue;
        }
        if (status != OK)
            return fail_in_order(window, status);
        if (!more)
            return finish_all(window);
        TRY(answer_block(window));
    }
}

Status run_jobs(Worker *worker) {
    static Window window; /* Calls that are still running may use its jobs until the exit. */
    window = (Window){.worker = worker, .capacity = 1};
    if (worker->is_async || worker->concurrency > 1) {
        window.runner =
            python_call("chudf._function.concurrency", "runner_for", "(O)", worker->function);
        if (!window.runner)
            return exception_to_status(NULL);
        window.capacity = worker->concurrency * (worker->mode == MODE_ROW ? ROWS_PER_SLOT : 1);
        window.capacity = window.capacity < LARGEST_WINDOW ? window.capacity : LARGEST_WINDOW;
    }
    worker->first_unanswered = 1;
    window.jobs = NEW(Job, window.capacity);
    Status status = answer_all(&window);
    if (window.runner) {
        Error error = *last_error();
        Py_XDECREF(PyObject_CallMethod(window.runner, "close", NULL));
        PyErr_Clear();
        error_set("%s", error.message);
    }
    return status;
}
