/* The offsets of time zones. A zone's name is ClickHouse's, and NULL stands for the host's. */
#pragma once

#include "chudf/base/error.h"

#include <stdbool.h>

/* Gives the seconds east of UTC at an instant. */
typedef Status ZoneDatabase(const char *zone, int64_t instant, int32_t *offset);

/* Without a database, which may be set to NULL again, only UTC and the host's zone are known. */
void zone_use_database(ZoneDatabase *database);

MUST_USE Status zone_offset(const char *zone, int64_t instant, int32_t *offset);

typedef struct Instants {
    int count; /* 0 if the clocks skip the time, and 2 if they show it twice. */
    int64_t first;
} Instants;

/* When the zone's clocks show a time. */
MUST_USE Status zone_find_instants(const char *zone, int64_t clock, Instants *instants);
