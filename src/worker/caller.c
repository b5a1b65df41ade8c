#include "chudf/worker/caller.h"

#include "chudf/descriptor/document.h"
#include "chudf/process/parent.h"
#include "chudf/process/pipes.h"
#include "chudf/process/relay.h"
#include "chudf/types/parse.h"

#include <ctype.h>

static bool holds(const Buffer *bytes, const char *text) {
    return bytes->size && memmem(bytes->data, bytes->size, text, strlen(text));
}

static bool names_table_mode(const char *path) {
    Buffer text = {0};
    bool found = document_read_file(path, &text) == OK &&
                 (holds(&text, "'table'") || holds(&text, "\"table\"") || holds(&text, ">table<"));
    buffer_free(&text);
    return found;
}

/* Any chunk header, a count, that many names and a type. Each length fits one byte. */
static bool starts_with_names_and_types(Slice bytes) {
    size_t at = 0;
    while (at < bytes.size && isdigit(bytes.data[at]))
        at++;
    at = at > 0 && at < bytes.size && bytes.data[at] == '\n' ? at + 1 : 0;
    size_t names = at < bytes.size ? bytes.data[at++] : 0;
    for (size_t i = 0; i < names && at < bytes.size; i++)
        at += 1 + bytes.data[at];
    const Type *type;
    return names > 0 && at < bytes.size && at + bytes.data[at] < bytes.size &&
           type_parse((Slice){bytes.data + at + 1, bytes.data[at]}, &type) == OK;
}

static Slice first_input(void) {
    enum { WAIT_MS = 100 };
    static uint8_t bytes[4096];
    size_t size = 0;
    bool has_bytes = pipes_ready(WAIT_MS) && pipes_read(bytes, sizeof bytes, &size) == OK;
    return (Slice){bytes, has_bytes ? size : 0};
}

static bool is_plain(const Flow *flow) { return flow->output.format == FORMAT_ROW_BINARY; }

bool caller_needs_break(const Caller *caller, Flow *flow) {
    KEEP_ERROR;
    if (!pipes_may_lead_to_clickhouse())
        return true;
    bool has_read = reader_offset(&flow->input.reader) > 0;
    Slice start = is_plain(flow) && !has_read ? first_input() : (Slice){0};
    if (!caller->has_loaded && starts_with_names_and_types(start))
        flow->output.format = FORMAT_ROW_BINARY_WITH_NAMES_AND_TYPES;
    /* By default a function reads stderr and checks the exit status, and executable() does neither.
     * Behind a wrapper, another program may be the reader. */
    if (parent_is_clickhouse() && (caller->has_loaded || !names_table_mode(caller->target)) &&
        relay_has_reader())
        return false;
    /* A pool's input begins and never ends, so its timeout fails the query before any break. */
    return !is_plain(flow) || (!has_read && !start.size) || pipes_await_end_of_input();
}
