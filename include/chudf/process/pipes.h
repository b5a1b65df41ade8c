/* The two pipes to ClickHouse. No Python runs here. */
#pragma once

#include "chudf/base/error.h"
#include "chudf/base/slice.h"

/* Larger pipes mean fewer switches between the processes. They stay modest because Linux gives a
 * user 64 MiB for all pipes, and then makes every new one tiny, ClickHouse's own included. */
enum { WORKER_PIPE_SIZE = 256 * 1024 };

/* Makes a closed pipe an error, not a signal, and fills any standard descriptor left closed. */
void pipes_open(void);

/* Also moves stdin and stdout to private descriptors. User code then reads /dev/null and writes to
 * stderr, so it can neither eat a row nor add one. */
void pipes_take(void);

/* Makes them stdin and stdout again. */
void pipes_give_back(void);

/* Before pipes_take: leaves the worker an empty input, and returns a descriptor of the real one. */
int pipes_lend_stdin(void);

bool pipes_input_is_file(void);
bool pipes_output_is_terminal(void);
bool pipes_may_lead_to_clickhouse(void);

/* The descriptor, for a caller that polls it among others. Ask pipes_ready(0) first. */
int pipes_input(void);

/* Whether a read would not block, after waiting up to `timeout_ms`, or for ever if that is -1. */
bool pipes_ready(int timeout_ms);

MUST_USE Status pipes_read(uint8_t *into, size_t capacity, size_t *size);

/* Takes in a little input for later, which restarts ClickHouse's write timeout. */
void pipes_read_ahead(void);

#define LIMIT_MESSAGE "ClickHouse read no rows for longer than the function's timeout"

/* What to do when nothing is read, and /proc does not show that ClickHouse awaits our exit. */
typedef struct LimitPlan {
    int64_t write_timeout_ms; /* 0 waits for ever. */
    Slice error_bytes;        /* Bytes that fail the query with LIMIT_MESSAGE, if there are any. */
    bool shows_any_cut;       /* Whether the format fails a query wherever a write stops short. */
    bool waits_for_slow_reader; /* Whether to wait longer, since /proc would show a LIMIT. */
} LimitPlan;

/* For table functions. With check_exit_code, ClickHouse meets a LIMIT by waiting for our exit while
 * it neither reads the pipe nor closes it. From now on a blocked write looks for that. */
void pipes_expect_limit(LimitPlan plan);

/* From now on the last byte of each write waits for the next, or for pipes_finish. So a worker that
 * is killed leaves a torn row, which fails the query even where the exit status goes unread. */
void pipes_hold_last_byte(void);

/* OUTPUT_CLOSED if nobody reads any more. */
MUST_USE Status pipes_write(Slice bytes);

/* When the last write ended. */
int64_t pipes_written_ms(void);

typedef enum Drain {
    DRAIN_NOTHING,
    DRAIN_BRIEFLY, /* Until the input pauses, as a pool's never ends. */
    DRAIN_ALL,
} Drain;

/* Writes nothing, until the reader has given up or should have. */
void pipes_stall_output(void);

/* Discards the input. False if the output's reader leaves first. */
bool pipes_await_end_of_input(void);

/* Ends the output and discards input. ClickHouse reports unread input as a broken pipe, which hides
 * our message. */
void pipes_finish(Drain drain);

/* For a forked child, which must not keep the pipes open. */
void pipes_close(void);
