/* A datetime whose tzinfo is a zoneinfo.ZoneInfo, or a nameless timezone of whole seconds. */
#pragma once

#include "chudf/kernel/times.h"

typedef struct Zoned {
    int64_t clock;  /* As in a naive datetime. */
    Object zone;    /* A ZoneInfo, which lasts as long as the worker. NULL for a timezone. */
    int32_t offset; /* Seconds east of UTC. */
    bool fold;      /* Only with a ZoneInfo. */
} Zoned;

EXPORTED Object rt_zone_named(Str key);
EXPORTED bool rt_is_zone(Object object);
EXPORTED Object rt_unbox_zone(Object object);

EXPORTED bool rt_is_timezone(Object object);
EXPORTED int64_t rt_unbox_timezone(Object object);
EXPORTED bool rt_is_zoned(Object object);
EXPORTED Zoned rt_unbox_zoned(Object object);

EXPORTED Str rt_zone_name(Zoned moment);
EXPORTED int64_t rt_zone_saving(Zoned moment);

EXPORTED Zoned rt_zone_at_clock(Object zone, int64_t clock, bool fold);
EXPORTED Zoned rt_zone_at_instant(Object zone, int64_t instant);

/* Whether its offset is the same with either fold. */
EXPORTED bool rt_is_unambiguous(Zoned moment);

/* As "+01:00", or without the colons. */
EXPORTED Str rt_offset_to_str(int64_t offset, bool has_colons);

/* Takes an offset off the end of a time's text, or returns false. Z and +0100 count only if it
 * `is_lenient`. */
EXPORTED bool rt_take_offset(Str *text, int64_t *offset, bool is_lenient);

static ALWAYS_INLINE Zoned rt_zoned(int64_t clock, int64_t offset) {
    return (Zoned){clock, NULL, (int32_t)offset, false};
}

static ALWAYS_INLINE int64_t rt_instant(Zoned moment) {
    return moment.clock - moment.offset * INT64_C(1000000);
}

static ALWAYS_INLINE Zoned rt_with_clock(Zoned moment, int64_t clock, bool fold) {
    rt_require(moment.zone || !fold);
    return moment.zone ? rt_zone_at_clock(moment.zone, clock, fold)
                       : rt_zoned(clock, moment.offset);
}

/* Within one zone, CPython subtracts and compares the clocks. */
static ALWAYS_INLINE int64_t rt_zoned_between(Zoned x, Zoned y) {
    return x.zone && x.zone == y.zone ? x.clock - y.clock : rt_instant(x) - rt_instant(y);
}

/* The same, but it hands back where an order by clocks is not that of the instants, since sorting
 * and hashing need one order for all zones. */
static ALWAYS_INLINE int64_t rt_zoned_compare(Zoned x, Zoned y) {
    int64_t span = rt_zoned_between(x, y), real = rt_instant(x) - rt_instant(y);
    rt_require((span > 0) == (real > 0) && (span < 0) == (real < 0));
    return span;
}

/* A time that comes twice or never equals none in another zone. */
static ALWAYS_INLINE bool rt_zoned_equal(Zoned x, Zoned y) {
    return rt_zoned_between(x, y) == 0 &&
           (x.zone == y.zone || (rt_is_unambiguous(x) && rt_is_unambiguous(y)));
}
