#include "chudf/text/zone.h"

#include "chudf/base/memory.h"
#include "chudf/base/table.h"
#include "chudf/base/time_text.h"

#include <time.h>

/* No zone changes its offset twice in one day of UTC. */
typedef struct Day {
    int32_t number; /* From FIRST_DAY, so that 0 marks an entry that is unused. */
    int32_t before;
    int32_t change; /* The first second of the day that has the offset `after`. */
    int32_t after;
} Day;

enum { REMEMBERED_DAYS = 1 << 14 };

static ZoneDatabase *database;
static Table days_by_zone;

void zone_use_database(ZoneDatabase *chosen) { database = chosen; }

static Status look_up(const char *zone, int64_t instant, int32_t *offset) {
    if (zone)
        return database ? database(zone, instant, offset)
                        : FAIL(FAIL_USAGE, "the time zone %s cannot be looked up", zone);
    struct tm fields;
    time_t time = instant;
    *offset = localtime_r(&time, &fields) ? (int32_t)fields.tm_gmtoff : 0;
    return OK;
}

static COLD Status learn_day(const char *zone, int64_t number, Day *day) {
    int64_t start = number * SECONDS_IN_DAY;
    *day = (Day){.number = (int32_t)(number - FIRST_DAY), .change = SECONDS_IN_DAY - 1};
    TRY(look_up(zone, start, &day->before));
    TRY(look_up(zone, start + day->change, &day->after));
    for (int32_t early = 0, offset; day->before != day->after && early + 1 < day->change;) {
        int32_t middle = (early + day->change) / 2;
        TRY(look_up(zone, start + middle, &offset));
        *(offset == day->before ? &early : &day->change) = middle;
    }
    return OK;
}

static bool is_utc(const char *zone) { return zone && strcmp(zone, "UTC") == 0; }

Status zone_offset(const char *zone, int64_t instant, int32_t *offset) {
    *offset = 0;
    if (is_utc(zone))
        return OK;
    /* The database may know no time beyond the calendar, in UTC or in the zone. */
    int64_t number = day_of_second(instant);
    number = number <= FIRST_DAY ? FIRST_DAY + 1 : number >= LAST_DAY ? LAST_DAY - 1 : number;
    size_t slot = (size_t)number % REMEMBERED_DAYS;
    Slice key = slice_of(zone ? zone : "");
    Day *days = table_get(&days_by_zone, key);
    if (UNLIKELY(!days || days[slot].number != number - FIRST_DAY)) {
        Day day;
        TRY(learn_day(zone, number, &day));
        /* The database may have let another thread add the zone. */
        if (!(days = table_get(&days_by_zone, key)))
            table_put(&days_by_zone, key, days = NEW(Day, REMEMBERED_DAYS));
        days[slot] = day;
    }
    const Day *day = &days[slot];
    *offset = instant - number * SECONDS_IN_DAY < day->change ? day->before : day->after;
    return OK;
}

Status zone_find_instants(const char *zone, int64_t clock, Instants *instants) {
    int32_t offsets[2], actual;
    TRY(zone_offset(zone, clock - SECONDS_IN_DAY, &offsets[0]));
    TRY(zone_offset(zone, clock + SECONDS_IN_DAY, &offsets[1]));
    *instants = (Instants){offsets[0] == offsets[1], clock - offsets[0]};
    for (int i = 1; offsets[0] != offsets[1] && i >= 0; i--) {
        TRY(zone_offset(zone, clock - offsets[i], &actual));
        if (actual == offsets[i])
            *instants = (Instants){instants->count + 1, clock - actual};
    }
    return OK;
}
