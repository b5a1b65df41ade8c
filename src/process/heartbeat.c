#include "chudf/process/heartbeat.h"

#include "chudf/base/buffer.h"
#include "chudf/base/clock.h"
#include "chudf/process/pipes.h"
#include "chudf/process/relay.h"

/* What is printed ends in a log, so it comes less often. */
enum { WRITE_EVERY_MS = 200, PRINT_EVERY_MS = 1000 };

static Buffer beat;
static int interval_ms = -1;
static int64_t last_beat_ms;

void heartbeat_open(Slice no_rows, bool may_print) {
    buffer_put_slice(&beat, no_rows);
    interval_ms = no_rows.size ? WRITE_EVERY_MS : may_print ? PRINT_EVERY_MS : -1;
    last_beat_ms = now_ms();
}

int heartbeat_interval_ms(void) { return interval_ms; }

Status heartbeat_beat(void) {
    int64_t now = now_ms();
    if (interval_ms < 0 || now - last_beat_ms < interval_ms ||
        now - pipes_written_ms() < interval_ms)
        return OK;
    last_beat_ms = now;
    if (beat.size)
        return pipes_write(buffer_slice(&beat));
    relay_send_heartbeat();
    return OK;
}
