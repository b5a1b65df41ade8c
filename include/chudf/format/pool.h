/* The pools of ClickHouse. Each sends one chunk, with no end of input, and waits for the answer. */
#pragma once

typedef enum Pool {
    POOL_NONE,
    POOL_OF_FUNCTION,
    POOL_OF_DICTIONARY, /* Reads as many rows as it sent keys. */
    POOL_OF_TABLE,      /* ExecutablePool reads a row count, and then that many rows. */
} Pool;
