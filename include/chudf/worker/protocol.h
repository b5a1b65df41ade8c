/* How ClickHouse will talk to a function, and whether that can work. */
#pragma once

#include "chudf/execute/definition.h"

#include "chudf/descriptor/spec.h"
#include "chudf/execute/flow.h"
#include "chudf/worker/run.h"

/* `spec` is NULL for a function without a descriptor. */
Protocol protocol_of(const RunRequest *request, const FunctionSpec *spec, bool is_table);

/* The failure is FAIL_USAGE. */
MUST_USE Status protocol_check(const Protocol *protocol, const Definition *definition,
                               const FunctionSpec *spec, Format input_format, Format output_format);

/* The time between two of the monitor's ticks. */
int protocol_tick_ms(const FunctionSpec *spec);
