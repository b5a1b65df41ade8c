#include "chudf/worker/protocol.h"

static Status check_sizes(Format format, const FieldList *fields) {
    for (size_t i = 0; format != FORMAT_NATIVE && !format_is_text(format) && i < fields->count; i++)
        if (fields->items[i].type->min_size == 0)
            return FAIL(FAIL_USAGE,
                        "%s takes no bytes in %s, so rows cannot be counted; use the format Native",
                        fields->items[i].type->name, format_name(format));
    return OK;
}

static Status check_pool(const Definition *definition, const FunctionSpec *spec,
                         Format input_format, Format output_format, const Protocol *protocol) {
    bool is_function = protocol->pool == POOL_OF_FUNCTION;
    if (is_function && protocol->is_table)
        return FAIL(FAIL_USAGE, "a table function cannot run in a pool; use the type executable");
    if (definition->arguments.count == 0)
        return FAIL(FAIL_USAGE,
                    "a pool never hears of a call without arguments; add a dummy "
                    "argument, or use %s",
                    is_function ? "the type executable" : "no pool");
    if (strstr(format_name(output_format), "JSONCompact") &&
        (!spec || spec->format == output_format))
        return FAIL(FAIL_USAGE,
                    "ClickHouse reads past the last row of %s, so a pool would never answer; use "
                    "JSONEachRow",
                    format_name(output_format));
    if (spec && !protocol->chunk_header && format_has_leading_header(spec->format) &&
        spec->format == input_format)
        return FAIL(FAIL_USAGE, "%s in a pool needs <send_chunk_header>1</send_chunk_header>",
                    format_name(spec->format));
    return OK;
}

/* A timeout's error holds no stderr, so we give up a little before ClickHouse does. */
static int stall_limit_ms(const FunctionSpec *spec) {
    uint64_t limit = spec->read_timeout_ms / 10 * 7;
    return limit > 0 && limit < INT_MAX ? (int)limit : -1;
}

Protocol protocol_of(const RunRequest *request, const FunctionSpec *spec, bool is_table) {
    bool chunk_header = request->chunk_header || (spec && spec->chunk_header);
    Pool pool = !request->pool && spec && spec->is_pool ? POOL_OF_FUNCTION : request->pool;
    /* Without a pool, a function's process gets one chunk, so only a table's header is not
     * repeated. */
    bool is_function = spec && !is_table;
    return (Protocol){.chunk_header = chunk_header,
                      .repeats_header = chunk_header && (pool || is_function),
                      .pool = pool,
                      .is_table = is_table,
                      .stall_limit_ms = is_function ? stall_limit_ms(spec) : -1};
}

Status protocol_check(const Protocol *protocol, const Definition *definition,
                      const FunctionSpec *spec, Format input_format, Format output_format) {
    Status status = check_sizes(input_format, &definition->arguments);
    if (status == OK)
        status = check_sizes(output_format, &definition->results);
    if (status == OK && protocol->pool)
        status = check_pool(definition, spec, input_format, output_format, protocol);
    if (status != OK && spec)
        error_prepend("%s:%d: ", spec->path, spec->line);
    return status;
}

/* A row may wait one tick before it is written, so a tick is a small part of either timeout. */
int protocol_tick_ms(const FunctionSpec *spec) {
    enum { LONGEST_MS = 100, TICKS_PER_TIMEOUT = 50 };
    if (!spec)
        return LONGEST_MS / 2;
    uint64_t timeout = spec->read_timeout_ms < spec->write_timeout_ms ? spec->read_timeout_ms
                                                                      : spec->write_timeout_ms;
    return timeout / TICKS_PER_TIMEOUT < LONGEST_MS ? (int)(timeout / TICKS_PER_TIMEOUT) + 1
                                                    : LONGEST_MS;
}
