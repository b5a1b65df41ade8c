#include "chudf/execute/held_answer.h"

#include "chudf/process/pipes.h"

#include <inttypes.h>
#include <stdio.h>

Status held_answer_take_rows(Flow *flow) {
    Slice bytes = {0};
    Status status = output_take(&flow->output, &bytes);
    buffer_put_slice(&flow->held.bytes, bytes);
    return status;
}

static Status send_counted(const Flow *flow, uint64_t rows) {
    char count[32];
    snprintf(count, sizeof count, "%" PRIu64 "\n", rows);
    TRY(pipes_write(slice_of(count)));
    /* After a count of 0, not even a header is read. */
    return rows ? pipes_write(buffer_slice(&flow->held.bytes)) : OK;
}

static Status send_for_keys(const Flow *flow, uint64_t rows) {
    uint64_t keys = flow->input.row - flow->held.inputs_before;
    if (rows != keys)
        return FAIL(FAIL_USAGE,
                    "a pooled dictionary reads one row for each key, but the function gave %" PRIu64
                    " for %" PRIu64 "; yield defaults for an unknown key",
                    rows, keys);
    return pipes_write(buffer_slice(&flow->held.bytes));
}

Status held_answer_send(Flow *flow) {
    HeldAnswer *held = &flow->held;
    if (!held->is_open || flow->input.chunk_left || flow->holds_rows)
        return OK;
    TRY(flow_flush(flow));
    uint64_t results = flow->output.earlier_rows;
    uint64_t rows = results - held->results_before;
    TRY(flow->protocol.pool == POOL_OF_TABLE ? send_counted(flow, rows)
                                             : send_for_keys(flow, rows));
    buffer_free(&held->bytes);
    *held = (HeldAnswer){.inputs_before = flow->input.row, .results_before = results};
    return OK;
}
