/* The processes that the function started. */
#pragma once

/* Kills them and their descendants, which would keep ClickHouse's pipes open. */
void children_end(void);
