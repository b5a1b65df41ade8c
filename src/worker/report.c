#include "chudf/runtime/exceptions.h"

#include "chudf/worker/report.h"

#include "chudf/execute/call_error.h"
#include "chudf/process/children.h"
#include "chudf/process/guards.h"
#include "chudf/process/pipes.h"
#include "chudf/process/relay.h"
#include "chudf/process/send.h"
#include "chudf/text/zone.h"

#include <inttypes.h>
#include <unistd.h>

static bool is_failure(Status status) { return status != OK && status <= FAIL_INPUT; }

static void put_likely_causes(const Input *input, Buffer *out) {
    if (input->format == FORMAT_ROW_BINARY || input->format == FORMAT_ROW_BINARY_WITH_NAMES)
        buffer_printf(out,
                      "note: ClickHouse up to 26.5 does not cast arguments, and %s does not name "
                      "their types; CAST each argument to its declared type, or use the format "
                      "RowBinaryWithNamesAndTypes\n",
                      format_name(input->format));
    for (size_t i = 0; !input->is_columnar && i < input->count; i++) {
        if (strstr(input->columns[i].type->name, "JSON")) {
            buffer_put_text(
                out, "note: a JSON argument needs output_format_binary_write_json_as_string = 0\n");
            return;
        }
    }
}

static void put_position(const Input *input, Status status, Buffer *line) {
    const Error *error = last_error();
    uint64_t row = error->first_row ? error->first_row : input->row;
    if (row == 0 || status == FAIL_USAGE)
        return;
    call_error_put_rows(row, error->last_row, line);
    bool ran_out = error->code == ERROR_INPUT_RAN_OUT;
    if (status == FAIL_INPUT && !format_is_text(input->format) && (ran_out || !input->is_columnar))
        buffer_printf(line, ", byte %" PRIu64,
                      reader_offset(&input->reader) +
                          (ran_out ? reader_available(&input->reader) : 0));
    buffer_put_text(line, ": ");
}

static void describe_failure(Report *report, Status status, Buffer *line) {
    line->size = report->text.size = 0;
    if (report->name)
        buffer_printf(line, "%s: ", report->name);
    put_position(&report->flow->input, status, line);
    buffer_put_text(line, error_text());
    buffer_put_text(&report->text, exception_traceback());
    if (status == FAIL_INPUT)
        put_likely_causes(&report->flow->input, &report->text);
    buffer_printf(&report->text, "chudf: %s\n", buffer_text(line));
}

/* Without its header, an answer would show a parse error in place of ours. Even a header without
 * columns will do. A break that comes first brings its own. */
static void put_owed_header(Flow *flow, bool will_break) {
    output_roll_back(&flow->output);
    flow->output.has_header &= !flow->owes_header;
    if (!flow->output.has_header && !will_break)
        output_put_header(&flow->output);
    flow->owes_header = false;
}

static void break_stream(Flow *flow, const char *message) {
    /* Nothing of a held answer has been sent. */
    flow->output.has_header &= !protocol_holds_answers(&flow->protocol);
    (flow->protocol.pool == POOL_OF_TABLE ? send_counted_break : send_break)(&flow->output,
                                                                             message);
}

static void choose_how_to_fail(Report *report) {
    if (report->breaks_stream && report->caller.is_unknown)
        report->breaks_stream = caller_needs_break(&report->caller, report->flow);
}

Status report_end_output(Report *report, Status status) {
    Flow *flow = report->flow;
    guards_check_fork();
    if (status == OK) {
        put_owed_header(flow, false);
        status = flow_flush(flow);
    }
    if (is_failure(status)) {
        Buffer line = {0};
        describe_failure(report, status, &line);
        choose_how_to_fail(report);
        put_owed_header(flow, report->breaks_stream);
        Status flushed = flow_flush(flow);
        /* An earlier row may turn out to have no text form. */
        if (flushed == FAIL_FUNCTION && format_is_text(flow->output.format)) {
            exception_forget_traceback();
            status = flushed;
            describe_failure(report, status, &line);
        }
        if (flushed != OUTPUT_CLOSED && report->breaks_stream)
            break_stream(flow, buffer_text(&line));
        buffer_free(&line);
    }
    flow->output_is_busy = true;
    return status;
}

/* With no types to go by, a break in plain RowBinary may be read as whole rows, as it is for rows
 * of one byte. Then only a timeout can fail the query. */
static bool may_pass_for_rows(const Report *report) {
    const Output *output = &report->flow->output;
    return report->breaks_stream && report->is_told_row_binary && output->count == 0 &&
           !report->flow->protocol.pool && pipes_may_lead_to_clickhouse();
}

static void end_pipes(const Report *report, Status status) {
    const Flow *flow = report->flow;
    children_end();
    monitor_stop();
    if (is_failure(status) && may_pass_for_rows(report))
        pipes_stall_output();
    bool has_input = status != OUTPUT_CLOSED && (status != OK || flow->input.count > 0);
    pipes_finish(!has_input ? DRAIN_NOTHING : status == OK ? DRAIN_ALL : DRAIN_BRIEFLY);
}

int report_finish(Report *report, Status status) {
    relay_print(buffer_text(&report->text));
    buffer_free(&report->text);
    end_pipes(report, status);
    return is_failure(status) ? (int)status : 0;
}

void report_fatal(Report *report, const char *message) {
    Flow *flow = report->flow;
    Output *output = &flow->output;
    uint64_t row = flow->input.row;
    uint64_t unanswered = flow->protocol.is_table ? row : output->earlier_rows + output->rows + 1;
    Buffer line = {0};
    if (report->name)
        buffer_printf(&line, "%s: ", report->name);
    if (row) {
        call_error_put_rows(unanswered < row ? unanswered : row, row, &line);
        buffer_put_text(&line, ": ");
    }
    buffer_put_text(&line, message);
    relay_print("chudf: ");
    relay_print(buffer_text(&line));
    relay_print("\n");
    monitor_stop();
    choose_how_to_fail(report);
    Status status = OK;
    if (!flow->output_is_busy && !flow->is_flushing && !protocol_holds_answers(&flow->protocol)) {
        /* With every row answered, a pool's query would succeed. */
        bool would_succeed = unanswered > row && (output->rows || output->encoded.size);
        if (would_succeed) {
            output->encoded.size = 0;
            output_forget_rows(output);
        }
        zone_use_database(NULL); /* It runs Python, which nothing may do now. */
        output_leave_heap(output);
        put_owed_header(flow, report->breaks_stream);
        status = send_rows(output);
    }
    if (status != OUTPUT_CLOSED && report->breaks_stream)
        break_stream(flow, buffer_text(&line));
    end_pipes(report, status == OUTPUT_CLOSED ? status : FAIL_FUNCTION);
    _exit(FAIL_FUNCTION);
}
