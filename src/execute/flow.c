#include "chudf/runtime/interpreter.h"

#include "chudf/execute/flow.h"

#include "chudf/execute/held_answer.h"
#include "chudf/process/guards.h"
#include "chudf/process/heartbeat.h"
#include "chudf/process/pipes.h"
#include "chudf/process/send.h"

#include <poll.h>

static Status flush(Flow *flow) {
    guards_check_fork();
    if (flow->output_is_busy || flow->is_flushing)
        return OK;
    if (!output_is_empty(&flow->output))
        guards_check_memory();
    flow->is_flushing = true;
    Status status = protocol_holds_answers(&flow->protocol) ? held_answer_take_rows(flow)
                                                            : send_rows(&flow->output);
    flow->is_flushing = false;
    /* A table function's results are not numbered as its input is. */
    if (status == FAIL_FUNCTION && flow->protocol.is_table)
        error_set_rows(0, 0);
    return status;
}

/* A thread that reads a table function's rows flushes too, and text lets go of the GIL midway. */
static COLD void wait_for_other_flush(const Flow *flow) {
    enum { LOOK_MS = 1 };
    PyThreadState *state = PyEval_SaveThread();
    while (flow->is_flushing)
        poll(NULL, 0, LOOK_MS);
    PyEval_RestoreThread(state);
}

Status flow_flush(Flow *flow) {
    guards_check_fork();
    while (flow->is_flushing)
        wait_for_other_flush(flow);
    return flush(flow);
}

static Status pause_between_calls(Flow *flow, bool beats) {
    if (monitor_tick_is_due()) {
        guards_check_fork();
        interpreter_settle();
        monitor_rearm();
        pipes_read_ahead();
    }
    TRY(flush(flow));
    return beats && !flow->output_is_busy ? heartbeat_beat() : OK;
}

Status flow_pause(Flow *flow) {
    return pause_between_calls(flow, flow->protocol.is_table || flow->held.is_open);
}

Status flow_pause_with_heartbeat(Flow *flow) { return pause_between_calls(flow, true); }

Status flow_put_views(Flow *flow, const ColumnView *views) {
    flow->output_is_busy = true;
    output_put_views(&flow->output, views);
    flow->output_is_busy = false;
    return flow->output.encoded.size ? flow_pause(flow) : flow_keep_moving(flow);
}

bool flow_await_input(int timeout_ms) {
    PyThreadState *state = PyEval_SaveThread();
    bool ready = pipes_ready(timeout_ms);
    PyEval_RestoreThread(state);
    return ready;
}

static Status wait_for_input(Source *source, Reader *Py_UNUSED(reader)) {
    enum { HOLD_MS = 20 };
    Flow *flow = (Flow *)source;
    flow->has_waited = true;
    TRY(flow_flush(flow));
    if (flow->holds_rows)
        return flow_await_input(HOLD_MS) ? OK : INPUT_PAUSED;
    while (protocol_is_stream(&flow->protocol) && !flow_await_input(heartbeat_interval_ms()))
        TRY(flow_pause(flow));
    return flow_await_input(flow->input.is_midway ? flow->protocol.stall_limit_ms : -1)
               ? OK
               : FAIL_AS(ERROR_INPUT_RAN_OUT, FAIL_INPUT, "input stalls");
}

static Status read_input(Source *Py_UNUSED(source), uint8_t *into, size_t capacity, size_t *size) {
    return pipes_read(into, capacity, size);
}

void flow_open_input(Flow *flow, Format format, const Wire *wire, const FieldList *columns) {
    flow->source = (Source){wait_for_input, read_input};
    input_open(&flow->input, &flow->source, format, wire, columns->items, columns->count);
    flow->input.chunk_header = flow->protocol.chunk_header;
    flow->input.repeats_header = flow->protocol.repeats_header;
}

bool flow_is_between_blocks(const Flow *flow) {
    const Input *input = &flow->input;
    return !protocol_is_stream(&flow->protocol) && !flow->holds_rows && input->count > 0 &&
           input->row > 0 && !reader_available(&input->reader) && !input->chunk_left &&
           !input->holds_part_of_row;
}

/* ClickHouse sends a function without arguments no bytes at all, and expects one row. */
static void start_only_row(Input *input, bool *more) {
    *more = input->row == 0;
    input->rows_left = *more;
    input->is_columnar = input->is_counted = true;
}

Status flow_next_block(Flow *flow, bool *more) {
    Input *input = &flow->input;
    bool is_new = !input->pieces.rows_owed;
    flow->block_start = is_new ? input->row : flow->block_start;
    /* A pool expects the header again in the answer to every chunk, a failed one too. */
    if (is_new && input->repeats_header && !input->chunk_left) {
        TRY(flow_flush(flow));
        flow->owes_header = true;
    }
    Status status = OK;
    if (input->count == 0)
        start_only_row(input, more);
    else
        status = input->wire->next_block(input, more);
    if (status != OK) {
        /* A read first flushes the results so far, and their failure is not the next row's. */
        if (!last_error()->first_row && status != FAIL_FUNCTION)
            error_set_rows(input->row + 1, 0);
        return status;
    }
    bool puts_header = *more && (flow->owes_header || !flow->output.has_header);
    flow->owes_header = false;
    flow->held.is_open = *more && protocol_holds_answers(&flow->protocol);
    if (!puts_header)
        return OK;
    /* It goes out before the first call, since a worker that dies without it shows a parse error in
     * place of its exit status and stderr. */
    output_put_header(&flow->output);
    return flow_flush(flow);
}
