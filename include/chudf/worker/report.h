/* The end of a run. The summary comes last, because ClickHouse shows only the end of stderr. */
#pragma once

#include "chudf/worker/caller.h"

typedef struct Report {
    const char *name; /* The function's, or NULL if it is not known. */
    Flow *flow;
    /* Whether a failure must show in the output, as the status may go unread. */
    bool breaks_stream;
    bool is_told_row_binary; /* By the command, and not by default. */
    Caller caller;
    Buffer text;
} Report;

/* Writes the last rows, and prepares what a failure has to say. Returns the run's final status. */
Status report_end_output(Report *report, Status status);

/* Once Python has stopped: prints that, and ends the pipes. Returns the exit status. */
int report_finish(Report *report, Status status);

/* Ends the process with whole rows and a last line, without Python. */
_Noreturn void report_fatal(Report *report, const char *message);
