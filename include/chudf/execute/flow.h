/* Keeps both pipes moving. ClickHouse's two timeouts restart with every byte on their own pipe, so
 * results go out, and a little input comes in, on every tick. */
#pragma once

#include "chudf/format/input.h"
#include "chudf/format/output.h"
#include "chudf/process/monitor.h"

/* How ClickHouse treats this worker. */
typedef struct Protocol {
    bool chunk_header;
    bool is_pool;
    bool is_table;      /* One stream of results, in place of an answer for each block. */
    int stall_limit_ms; /* How long the input may stop where bytes are owed, or -1. */
} Protocol;

typedef struct Flow {
    Source source;
    Protocol protocol;
    Input input;
    Output output;
    uint64_t block_start; /* The rows before the current block. */
    bool owes_header;
    bool holds_rows; /* Rows wait for their answers, so a read gives INPUT_PAUSED and never blocks.
                      */
    atomic_bool output_is_busy; /* Half a row is being encoded, or the output has ended. */
    atomic_bool is_flushing;
} Flow;

/* `columns` must outlive the flow. */
void flow_open_input(Flow *flow, Format format, const Wire *wire, const FieldList *columns);

/* Whether every row so far is answered and the next byte would start a new block. */
bool flow_is_between_blocks(const Flow *flow);

/* Whether input arrives within the time, which may be -1. The function's threads run meanwhile. */
bool flow_await_input(int timeout_ms);

MUST_USE Status flow_next_block(Flow *flow, bool *more);
MUST_USE Status flow_flush(Flow *flow);

/* Between two calls: flushes, and acts on a tick. */
MUST_USE Status flow_pause(Flow *flow);

/* The same for a worker that is holding back on purpose, which ClickHouse must not take for a hang.
 */
MUST_USE Status flow_pause_with_heartbeat(Flow *flow);

static inline MUST_USE Status flow_keep_moving(Flow *flow) {
    enum { FLUSH_SIZE = 128 * 1024 };
    bool due = flow->output.values[0].size >= FLUSH_SIZE || monitor_tick_is_due();
    return UNLIKELY(due) ? flow_pause(flow) : OK;
}

/* Commits rows from a view of each result column, and keeps moving. */
MUST_USE Status flow_put_views(Flow *flow, const ColumnView *views);
