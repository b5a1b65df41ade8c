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
                         Format input_format) {
    if (definition->mode == MODE_TABLE)
        return FAIL(FAIL_USAGE, "a table function cannot run in a pool; use the type executable");
    if (definition->arguments.count == 0)
        return FAIL(FAIL_USAGE, "a pool never hears of a call without arguments; add a dummy "
                                "argument, or use the type executable");
    if (format_has_leading_header(spec->format) && spec->format == input_format &&
        !spec->chunk_header)
        return FAIL(FAIL_USAGE, "%s in a pool needs <send_chunk_header>1</send_chunk_header>",
                    format_name(spec->format));
    return OK;
}

/* A timeout's error holds no stderr, so we give up a little before ClickHouse does. */
static int stall_limit_ms(const FunctionSpec *spec) {
    uint64_t limit = spec->read_timeout_ms / 10 * 7;
    return limit > 0 && limit < INT_MAX ? (int)limit : -1;
}

Status protocol_choose(const Definition *definition, const FunctionSpec *spec, Format input_format,
                       Format output_format, Protocol *protocol) {
    bool is_table = definition->mode == MODE_TABLE;
    *protocol = (Protocol){.chunk_header = spec && spec->chunk_header,
                           .is_pool = spec && spec->is_pool,
                           .is_table = is_table,
                           .stall_limit_ms = spec && !is_table ? stall_limit_ms(spec) : -1};
    Status status = check_sizes(input_format, &definition->arguments);
    if (status == OK)
        status = check_sizes(output_format, &definition->results);
    if (status == OK && spec && spec->is_pool)
        status = check_pool(definition, spec, input_format);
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
