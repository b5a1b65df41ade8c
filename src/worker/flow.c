/* Keeps both pipes moving. ClickHouse's two timeouts restart with every byte on their own pipe,
 * so results go out, and a little input comes in, on every tick. */
#include "chudf/worker/arguments.h"

#include "chudf/base/clock.h"
#include "chudf/process/pipes.h"
#include "chudf/runtime/interpreter.h"

#include <malloc.h>
#include <poll.h>

enum { HEARTBEAT_MS = 200, IDLE_MS = 1000, HOLD_MS = 20 };

typedef struct WorkerSource {
    Source source;
    Worker *worker;
} WorkerSource;

static bool has_heartbeat(const Worker *worker) {
    return worker->mode == MODE_TABLE && worker->output_format == FORMAT_NATIVE;
}

static Status flush(Worker *worker, bool even_if_empty) {
    guards_check_fork();
    Output *output = &worker->output;
    if (worker->output_is_busy || worker->is_flushing ||
        (!output->rows && !output->committed[0] && !even_if_empty))
        return OK;
    worker->is_flushing = true;
    Status status = format_is_text(output->format)
                        ? worker_write_text(worker)
                        : pipes_write(output_take(output, even_if_empty));
    worker->is_flushing = false;
    worker->last_write_ms = now_ms();
    return status;
}

/* A thread that reads a table function's rows flushes too, and text lets go of the GIL midway. */
static COLD void wait_for_other_flush(const Worker *worker) {
    enum { LOOK_MS = 1 };
    PyThreadState *state = PyEval_SaveThread();
    while (worker->is_flushing)
        poll(NULL, 0, LOOK_MS);
    PyEval_RestoreThread(state);
}

Status worker_flush(Worker *worker) {
    guards_check_fork();
    while (worker->is_flushing)
        wait_for_other_flush(worker);
    return flush(worker, false);
}

Status worker_pause(Worker *worker) {
    if (monitor_tick_is_due()) {
        guards_check_fork();
        monitor_rearm();
        interpreter_settle();
        pipes_sip();
    }
    return flush(worker, has_heartbeat(worker) && now_ms() - worker->last_write_ms >= HEARTBEAT_MS);
}

/* The function's own threads run meanwhile. */
static bool wait_ready(int timeout_ms) {
    PyThreadState *state = PyEval_SaveThread();
    bool ready = pipes_ready(timeout_ms);
    PyEval_RestoreThread(state);
    return ready;
}

/* A timeout's error holds no stderr, so we give up a little before ClickHouse does. */
static int stall_limit_ms(const Worker *worker) {
    if (!worker->spec || worker->mode == MODE_TABLE || !worker->input.is_midway)
        return -1;
    uint64_t limit = worker->spec->read_timeout_ms / 10 * 7;
    return limit > 0 && limit < INT_MAX ? (int)limit : -1;
}

static Status wait_for_input(Source *source, Reader *Py_UNUSED(reader)) {
    Worker *worker = ((WorkerSource *)source)->worker;
    TRY(worker_flush(worker));
    if (worker->holds_rows)
        return wait_ready(HOLD_MS) ? OK : INPUT_PAUSED;
    while (has_heartbeat(worker) && !wait_ready(HEARTBEAT_MS))
        TRY(worker_pause(worker));
    return wait_ready(stall_limit_ms(worker))
               ? OK
               : FAIL_AS(ERROR_INPUT_RAN_OUT, FAIL_INPUT, "input stalls");
}

static Status read_input(Source *Py_UNUSED(source), uint8_t *into, size_t capacity, size_t *size) {
    return pipes_read(into, capacity, size);
}

void worker_open_input(Worker *worker) {
    static WorkerSource source = {{wait_for_input, read_input}, NULL};
    source.worker = worker;
    input_open(&worker->input, &source.source, worker->input_format, worker->argument_fields.items,
               worker->argument_fields.count);
    worker->input.chunk_header = worker->spec && worker->spec->chunk_header;
    worker->input.align = worker->mode == MODE_BATCH;
    worker->last_write_ms = now_ms();
}

/* A pool keeps its workers for good, so one huge block must not keep its memory too. */
static void give_back_memory(Worker *worker) {
    input_trim(&worker->input);
    output_trim(&worker->output);
    buffer_free(&worker->key);
    for (size_t i = 0; i < worker->input.count; i++)
        buffer_free(&worker->arguments[i].scratch);
    interpreter_collect();
    malloc_trim(0);
}

/* ClickHouse sends a function without arguments no bytes at all, and expects one row. */
static void start_only_row(Input *input, bool *more) {
    *more = input->row == 0;
    input->rows_left = *more;
    input->is_columnar = input->is_counted = true;
}

Status worker_next_block(Worker *worker, bool *more) {
    Input *input = &worker->input;
    worker->block_start = input->row;
    if (input->count == 0) {
        start_only_row(input, more);
        if (*more)
            output_put_header(&worker->output);
        return OK;
    }
    bool is_between_queries = worker->mode != MODE_TABLE && input->row > 0 &&
                              !reader_available(&input->reader) && !input->chunk_left;
    if (is_between_queries) {
        TRY(worker_flush(worker));
        if (!wait_ready(IDLE_MS))
            give_back_memory(worker);
    }
    /* A pool expects the header again in every answer, a failed one too. */
    if (input->chunk_header && worker->mode != MODE_TABLE &&
        format_has_leading_header(input->format))
        worker->owes_header = true;
    worker->failed_row = input->row + 1;
    TRY(input_next_block(input, more));
    if (*more && (worker->owes_header || !worker->output.has_header))
        output_put_header(&worker->output);
    worker->owes_header = false;
    TRY(*more ? arguments_start_block(worker) : OK);
    worker->failed_row = 0;
    return OK;
}
