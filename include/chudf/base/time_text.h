/* ISO 8601 dates and times, and spans such as -100:30:00.5. A reader returns NULL, or why the text
 * is wrong. A writer returns the end of its text, which takes under 32 bytes. */
#pragma once

#include "chudf/base/calendar.h"
#include "chudf/base/slice.h"

enum { SECONDS_IN_DAY = 86400, DATE_TEXT_SIZE = sizeof "2000-01-01" - 1 };

/* The seconds are rounded down, so the nanoseconds are never negative. */
typedef struct Seconds {
    int64_t whole;
    uint32_t nanoseconds;
} Seconds;

typedef struct Moment {
    Seconds clock; /* What the clock shows, counted from 1970-01-01 00:00:00. */
    bool has_offset;
    int32_t offset; /* Seconds east of UTC. */
} Moment;

const char *date_parse(Slice text, int64_t *days);

/* A date, and then perhaps a time with minutes, seconds, a fraction and an offset. */
const char *moment_parse(Slice text, Moment *moment);
const char *span_parse(Slice text, Seconds *span);

/* The day of either must be from FIRST_DAY to LAST_DAY. */
uint8_t *put_iso_date(uint8_t *out, int64_t days);
uint8_t *put_iso_moment(uint8_t *out, int64_t clock);

/* Hours take at least two digits. */
uint8_t *put_span(uint8_t *out, uint64_t seconds);
uint8_t *put_utc_offset(uint8_t *out, int32_t offset);

static inline int64_t day_of_second(int64_t second) {
    return second / SECONDS_IN_DAY - (second % SECONDS_IN_DAY < 0);
}
