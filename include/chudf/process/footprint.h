/* The worker's resident memory, which no limit of ClickHouse counts. */
#pragma once

#include <stdint.h>

/* Makes this process and its children the OOM killer's first choice. By size it is the server. */
void footprint_offer_to_oom_killer(void);

/* The most bytes that were ever resident, or 0 if /proc is hidden. */
uint64_t footprint_peak(void);
