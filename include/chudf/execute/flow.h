/* Keeps both pipes moving. ClickHouse's two timeouts restart with every byte on their own pipe, so
 * results go out, and a little input comes in, on every tick. */
#pragma once

#include "chudf/format/input.h"
#include "chudf/format/output.h"
#include "chudf/format/pool.h"
#include "chudf/process/monitor.h"

/* How ClickHouse treats this worker. */
typedef struct Protocol {
    bool chunk_header;
    bool repeats_header; /* The format's own header leads each chunk, and each answer. */
    Pool pool;
    bool is_table;      /* The results are not one for each row. */
    int stall_limit_ms; /* How long the input may stop where bytes are owed, or -1. */
} Protocol;

/* Whether the results are one stream, in place of an answer for each block. */
static inline bool protocol_is_stream(const Protocol *protocol) {
    return protocol->is_table && !protocol->pool;
}

/* Whether an answer stays in memory until it is whole, because its number of rows matters. */
static inline bool protocol_holds_answers(const Protocol *protocol) {
    return protocol->pool == POOL_OF_TABLE || (protocol->pool && protocol->is_table);
}

/* The answer to one chunk; see held_answer.h. */
typedef struct HeldAnswer {
    bool is_open;
    Buffer bytes;
    uint64_t inputs_before;
    uint64_t results_before;
} HeldAnswer;

typedef struct Flow {
    Source source;
    Protocol protocol;
    Input input;
    Output output;
    HeldAnswer held;
    uint64_t block_start; /* The rows before the current block. */
    bool has_waited;      /* Set by each wait for input, in which other threads may run. */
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

static inline bool flow_pause_is_due(const Flow *flow) {
    enum { FLUSH_SIZE = 128 * 1024 };
    return flow->output.values[0].size >= FLUSH_SIZE || monitor_tick_is_due();
}

static inline MUST_USE Status flow_keep_moving(Flow *flow) {
    return UNLIKELY(flow_pause_is_due(flow)) ? flow_pause(flow) : OK;
}

/* Commits rows from a view of each result column, and keeps moving. */
MUST_USE Status flow_put_views(Flow *flow, const ColumnView *views);
