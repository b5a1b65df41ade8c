#include "chudf/process/send.h"

#include "chudf/process/heartbeat.h"
#include "chudf/process/parent.h"
#include "chudf/process/pipes.h"

Status send_rows(Output *output) {
    if (output_is_empty(output))
        return OK;
    Slice bytes = {0};
    Status status = output_take(output, &bytes);
    TRY(pipes_write(bytes));
    return status;
}

static void send_break_after(const char *lead, const Output *output, const char *message) {
    KEEP_ERROR;
    Buffer bytes = {0};
    buffer_put_text(&bytes, lead);
    output->wire->put_break(output, message, &bytes);
    if (bytes.size > strlen(lead)) {
        __attribute__((unused)) Status nothing_more_to_try = pipes_write(buffer_slice(&bytes));
    }
    buffer_free(&bytes);
}

void send_break(const Output *output, const char *message) {
    send_break_after("", output, message);
}

/* No break holds as many rows. Where there is no break, the missing count fails the query. */
void send_counted_break(const Output *output, const char *message) {
    send_break_after("1000\n", output, message);
}

void send_as_table(const Output *output, int64_t write_timeout_ms, bool is_checked) {
    const Wire *wire = output->wire;
    Buffer bytes = {0};
    if (wire->put_no_rows)
        wire->put_no_rows(output, &bytes);
    heartbeat_open(buffer_slice(&bytes), is_checked);
    bool is_watched = is_checked || parent_is_clickhouse();
    if (is_watched && !is_checked && !format_is_text(output->format)) {
        pipes_hold_last_byte();
        __attribute__((unused)) Status seen_at_next_write = pipes_write(buffer_slice(&bytes));
    }

    bytes.size = 0;
    wire->put_break(output, LIMIT_MESSAGE, &bytes);
    /* A Native block says how long it is. Rows may stop at any row's end, and then only the exit
     * status can show it. */
    bool shows_any_cut = wire == &NATIVE_WIRE;
    if (is_watched)
        pipes_expect_limit(
            (LimitPlan){.write_timeout_ms = shows_any_cut || is_checked ? write_timeout_ms : 0,
                        .error_bytes = buffer_slice(&bytes),
                        .shows_any_cut = shows_any_cut,
                        .waits_for_slow_reader = is_checked && parent_shows_its_waits()});
    buffer_free(&bytes);
}
