/* The end of a run. The summary comes last, because ClickHouse shows only the end of stderr. */
#include "chudf/worker/worker.h"

#include "chudf/process/pipes.h"
#include "chudf/runtime/calls.h"
#include "chudf/runtime/interpreter.h"
#include "chudf/values/type_handle.h"

#include <inttypes.h>
#include <unistd.h>

static bool is_default(Slice value, const Type *type) {
    bool is_zero = true;
    for (size_t i = 0; is_zero && i < value.size; i++)
        is_zero = value.data[i] == 0;
    return column_type_is_flat(type_without_null(type)) &&
           (is_zero || value_is_null(value.data, type));
}

/* A dictionary starts with the default value, after NULL if it is Nullable. */
static bool may_be_dictionary_default(const Worker *worker, const Slice *values, uint64_t row) {
    for (size_t i = 0; worker->spec && row && i < worker->input.count; i++) {
        const Type *type = worker->argument_fields.items[i].type;
        if (row - worker->block_start <= 1U + type_holds_null(type) && is_default(values[i], type))
            return true;
    }
    return false;
}

static PyObject *describe_arguments(const Worker *worker, const Slice *values) {
    OWNED list = PyList_New(0);
    for (size_t i = 0; list && i < worker->input.count; i++) {
        OWNED pair = Py_BuildValue("(NN)", type_to_object(worker->argument_fields.items[i].type),
                                   PyMemoryView_FromMemory((char *)values[i].data,
                                                           (Py_ssize_t)values[i].size, PyBUF_READ));
        if (!pair || PyList_Append(list, pair) < 0)
            return NULL;
    }
    return list ? python_call("chudf._function.report", "describe_arguments", "(NOO)",
                              optional_text(worker->target), worker->function, list)
                : NULL;
}

void worker_note_call(Worker *worker, const Slice *values, uint64_t row) {
    Error error = *last_error();
    OWNED text =
        worker->shows_values && worker->input.count ? describe_arguments(worker, values) : NULL;
    OWNED owner = NULL;
    Slice bytes;
    if (text && text_bytes(text, &bytes, &owner))
        buffer_put_slice(&worker->notes, bytes);
    PyErr_Clear();
    if (may_be_dictionary_default(worker, values, row))
        buffer_put_text(&worker->notes,
                        "note: for a LowCardinality or sparse column, ClickHouse first sends a "
                        "default value that no "
                        "row may hold; handle it, or cast the argument, as in x::String\n");
    error_set("%s", error.message);
}

static void note_likely_causes(Worker *worker) {
    Format format = worker->input_format;
    if (format == FORMAT_ROW_BINARY || format == FORMAT_ROW_BINARY_WITH_NAMES)
        buffer_printf(&worker->notes,
                      "note: ClickHouse up to 26.5 does not cast arguments, and %s does not name "
                      "their types; CAST each "
                      "argument to its declared type, or use the format Native or "
                      "RowBinaryWithNamesAndTypes\n",
                      format_name(format));
    for (size_t i = 0; !worker->input.is_columnar && i < worker->input.count; i++) {
        if (strstr(worker->input.columns[i].type->name, "JSON")) {
            buffer_put_text(
                &worker->notes,
                "note: a JSON argument needs output_format_binary_write_json_as_string = 0\n");
            return;
        }
    }
}

static void put_position(const Worker *worker, Status status, Buffer *line) {
    const Reader *reader = &worker->input.reader;
    uint64_t row = worker->failed_row ? worker->failed_row : worker->input.row;
    if (row == 0 || status == FAIL_USAGE)
        return;
    if (worker->failed_last_row > row)
        buffer_printf(line, "rows %" PRIu64 " to %" PRIu64, row, worker->failed_last_row);
    else
        buffer_printf(line, "row %" PRIu64, row);
    if (status == FAIL_INPUT && !format_is_text(worker->input_format)) {
        bool ran_out = last_error()->code == ERROR_INPUT_RAN_OUT;
        if (ran_out || !worker->input.is_columnar)
            buffer_printf(line, ", byte %" PRIu64,
                          reader_offset(reader) + (ran_out ? reader_available(reader) : 0));
    }
    buffer_put_text(line, ": ");
}

static bool must_break(const Worker *worker) {
    if (worker->is_call)
        return false;
    return worker->mode == MODE_TABLE ||
           (worker->mode == MODE_UNKNOWN && worker->breaks_if_unknown);
}

/* Without the header, ClickHouse would show a parse error in place of ours. One without columns
 * will do, but no break may follow it: rows of no bytes never end. */
static void put_owed_header(Worker *worker) {
    output_roll_back(&worker->output);
    bool is_owed = worker->owes_header || !worker->output.has_header;
    if (is_owed && (worker->output.count || !must_break(worker)))
        output_put_header(&worker->output);
    worker->owes_header = false;
}

static Status end_output(Worker *worker) {
    put_owed_header(worker);
    return worker_flush(worker);
}

static Status break_output(Worker *worker, const char *message) {
    return worker->text_writer ? worker_break_text(worker, message)
                               : pipes_write(output_break(&worker->output, message));
}

static void describe_failure(Worker *worker, Status status, Buffer *report, Buffer *line) {
    if (status == FAIL_INPUT)
        note_likely_causes(worker);
    if (worker->name)
        buffer_printf(line, "%s: ", worker->name);
    put_position(worker, status, line);
    buffer_put_text(line, error_text());
    buffer_printf(report, "%s%schudf: %s\n", exception_traceback(), buffer_text(&worker->notes),
                  buffer_text(line));
}

static void end_pipes(const Worker *worker, Status status) {
    guards_end_children();
    monitor_stop();
    bool has_input = status != OUTPUT_CLOSED && (status != OK || worker->input.count > 0);
    pipes_finish(!has_input ? DRAIN_NOTHING : status == OK ? DRAIN_ALL : DRAIN_BRIEFLY);
}

int worker_finish(Worker *worker, Status status) {
    guards_check_fork();
    if (status == OK)
        status = end_output(worker);
    Buffer report = {0};
    Buffer line = {0};
    bool failed = status != OK && status != OUTPUT_CLOSED;
    if (failed) {
        describe_failure(worker, status, &report, &line);
        Status flushed = end_output(worker);
        /* An earlier row may turn out to have no text form. */
        if (flushed == FAIL_FUNCTION && worker->text_writer) {
            report.size = line.size = worker->notes.size = 0;
            exception_forget_traceback();
            status = flushed;
            describe_failure(worker, status, &report, &line);
        }
        if (flushed != OUTPUT_CLOSED && must_break(worker) &&
            break_output(worker, buffer_text(&line)) != OK)
            error_clear();
    }
    worker->output_is_busy = true;
    guards_disable_tracebacks();
    interpreter_stop();
    fflush(stdout);
    guards_disarm();
    monitor_print(buffer_text(&report));
    end_pipes(worker, status);
    buffer_free(&report);
    buffer_free(&line);
    return failed ? (int)status : 0;
}

void worker_abandon(Worker *worker, const char *message) {
    char position[64] = "";
    char line[512];
    if (worker->first_unanswered && worker->first_unanswered < worker->input.row)
        snprintf(position, sizeof position, "rows %" PRIu64 " to %" PRIu64 ": ",
                 worker->first_unanswered, worker->input.row);
    else if (worker->input.row)
        snprintf(position, sizeof position, "row %" PRIu64 ": ", worker->input.row);
    snprintf(line, sizeof line, "%s%s%s%s", worker->name ? worker->name : "",
             worker->name ? ": " : "", position, message);
    monitor_print("chudf: ");
    monitor_print(line);
    monitor_print("\n");
    monitor_stop();
    /* From here on a damaged heap may stop us, but the message is out. */
    Output *output = &worker->output;
    bool is_text = format_is_text(output->format);
    if (!worker->output_is_busy && !worker->is_flushing && !is_text) {
        put_owed_header(worker);
        if (pipes_write(output_take(output, false)) == OUTPUT_CLOSED)
            _exit(FAIL_FUNCTION);
    }
    if (must_break(worker) && pipes_write(output_break(output, line)) == OUTPUT_CLOSED)
        _exit(FAIL_FUNCTION);
    end_pipes(worker, FAIL_FUNCTION);
    _exit(FAIL_FUNCTION);
}
