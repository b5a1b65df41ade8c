/* A worker's life: it finds the descriptor, starts Python, loads the function, runs it and ends. */
#include "chudf/worker/load.h"

#include "chudf/execute/execute.h"
#include "chudf/format/header.h"
#include "chudf/format/text.h"
#include "chudf/module/module.h"
#include "chudf/process/children.h"
#include "chudf/process/footprint.h"
#include "chudf/process/guards.h"
#include "chudf/process/heartbeat.h"
#include "chudf/process/parent.h"
#include "chudf/process/pipes.h"
#include "chudf/process/relay.h"
#include "chudf/process/restart.h"
#include "chudf/process/send.h"
#include "chudf/runtime/calls.h"
#include "chudf/runtime/environment.h"
#include "chudf/runtime/exceptions.h"
#include "chudf/runtime/interpreter.h"
#include "chudf/worker/call_wire.h"
#include "chudf/worker/definition.h"
#include "chudf/worker/protocol.h"
#include "chudf/worker/report.h"

#include <errno.h>
#include <malloc.h>

/* Set by chudf._deploy.probe. */
#define PROBE_VARIABLE "CHUDF_PROBE"

static FunctionSpec spec;
static Definition definition;
static Flow flow;
static Report report = {.flow = &flow};

static const FunctionSpec *descriptor(void) { return spec.path ? &spec : NULL; }

static Format first_set(Format first, Format second) { return first ? first : second; }

static bool names_table_mode(const char *name) {
    KEEP_ERROR;
    Mode mode;
    return name && mode_parse(name, &mode) == OK && mode == MODE_TABLE;
}

static bool is_declared_table(const RunRequest *request) {
    return names_table_mode(request->mode) || spec.is_table;
}

/* executable() ignores the exit status, so a failure there must break the stream. A function's
 * status is checked, and a break could hide its traceback. Where nothing tells which of the two has
 * started us, a hidden message is the lesser evil. caller.c then looks further. */
static bool must_break(const RunRequest *request, bool has_loaded) {
    bool has_other_reader = request->is_call || definition.is_dry_run || pipes_output_is_terminal();
    if (has_other_reader || request->is_checked)
        return false;
    /* A dictionary stops after its number of rows, and bytes made for no particular columns could
     * pass for them. It checks the exit status by default. */
    if (request->pool == POOL_OF_DICTIONARY && !has_loaded &&
        request->output_format < FORMAT_ROW_BINARY_WITH_NAMES_AND_TYPES)
        return false;
    if (request->pool)
        return true;
    if (has_loaded ? definition.mode == MODE_TABLE : is_declared_table(request))
        return true;
    if (spec.format)
        return false;
    if (has_loaded)
        return request->is_script && parent_is_clickhouse();
    return request->output_format == FORMAT_NATIVE || pipes_may_lead_to_clickhouse();
}

static void open_output(const RunRequest *request, Format format, FieldList *results,
                        bool is_table) {
    /* ClickHouse expects a scalar function's answer without a top-level LowCardinality. */
    for (size_t i = 0; !is_table && i < results->count; i++)
        results->items[i].type = type_without_dictionary(results->items[i].type);
    format = request->prints_json
                 ? FORMAT_JSON_EACH_ROW
                 : first_set(request->output_format, first_set(format, FORMAT_ROW_BINARY));
    const Wire *wire = request->is_call && !request->prints_json ? &CALL_WIRE : wire_of(format);
    output_close(&flow.output);
    output_open(&flow.output, format, wire, results->items, results->count);
}

static void handle_tracebacks(bool of_all_threads) {
    OWNED handled = python_call("faulthandler", "register", "(iii)", TRACEBACK_SIGNAL,
                                relay_descriptor(), of_all_threads);
    guards_set_tracebacks(handled != NULL);
    PyErr_Clear();
}

static void limit_memory(void) {
    static char message[96];
    snprintf(message, sizeof message, "the worker's memory passed its memory_limit of %g MiB",
             (double)definition.memory_limit / (1 << 20));
    /* Any of the calls in flight may be the one that took it. */
    if (definition.concurrency > 1 && !definition.is_async)
        handle_tracebacks(true);
    guards_limit_memory(definition.memory_limit, message);
}

static Status start_python(const RunRequest *request, const char *executable) {
    TRY(interpreter_start(executable, request->target, module_create));
    handle_tracebacks(false);
    /* Line-buffered, so that a crash loses nothing that was printed. */
    PySys_SetObject("stdout", PySys_GetObject("stderr"));
    return OK;
}

static Status define(const RunRequest *request, Format *format) {
    PyObject *function;
    TRY(load_function(request, &spec, &function));
    Status status = definition_read(function, &definition, format);
    report.name = definition.name;
    TRY(status);
    report.breaks_stream = must_break(request, true);
    report.caller.has_loaded = true;
    report.caller.is_unknown &= definition.mode != MODE_TABLE;
    definition.target = spec.path ? spec.path : request->target;
    definition.has_descriptor = spec.path != NULL;
    /* Under any other reaction, what we print could fail the query. */
    definition.announces_notes = !spec.path || spec.logs_stderr;
    if (request->debugs) {
        definition.answers_errors = false;
        definition.timeout_ms = 0;
    }
    if (!definition.shows_values)
        hide_values();
    return OK;
}

static Status open_input(const RunRequest *request, Format format) {
    flow_open_input(&flow, format, request->is_call ? &CALL_WIRE : wire_of(format),
                    &definition.arguments);
    flow.input.align = definition.mode == MODE_BATCH;
    if (request->is_call)
        return call_wire_read(&flow.input, &request->literals);
    if (format_is_text(format))
        text_input_open(&flow.input,
                        (TextOrigin){pipes_input_is_file(), pipes_may_lead_to_clickhouse});
    return OK;
}

static Status connect_pipes(const RunRequest *request, Format format) {
    Format input_format = first_set(request->input_format, format);
    bool is_table = definition.mode == MODE_TABLE;
    open_output(request, format, &definition.results, is_table);
    flow.output.is_format_assumed = report.breaks_stream && !request->output_format && !spec.path &&
                                    !request->pool && format == FORMAT_ROW_BINARY &&
                                    pipes_may_lead_to_clickhouse();
    flow.protocol = protocol_of(request, descriptor(), is_table);
    TRY(protocol_check(&flow.protocol, &definition, descriptor(), input_format,
                       flow.output.format));
    if (flow.protocol.pool && parent_is_clickhouse())
        header_pad_type_names();
    TRY(open_input(request, input_format));
    /* A pooled dictionary may be told of by --chunk-header alone. */
    flow.output.stays_open = flow.protocol.pool || request->chunk_header;
    if (flow.protocol.pool == POOL_OF_TABLE) {
        heartbeat_open(slice_of("0"), false); /* The row count may have leading zeros. */
    } else if (protocol_is_stream(&flow.protocol)) {
        output_put_header(&flow.output);
        send_as_table(&flow.output, definition.write_timeout_ms, request->is_checked);
    } else {
        heartbeat_open((Slice){0}, spec.logs_stderr || request->is_checked);
    }
    return OK;
}

/* Tells `chudf check` what has started, and ends the process. */
static Status answer_check(const char *answer_descriptor) {
    Py_XDECREF(python_call("chudf._deploy.probe_child", "serve_as_worker", "(sOssN)",
                           answer_descriptor, definition.function, format_name(flow.input.format),
                           format_name(flow.output.format),
                           PyBool_FromLong(flow.protocol.chunk_header)));
    return exception_to_status(NULL);
}

static Status run(const RunRequest *request, const char *executable, int keyboard) {
    static char answer_descriptor[16];
    const char *probe = getenv(PROBE_VARIABLE);
    snprintf(answer_descriptor, sizeof answer_descriptor, "%s", probe ? probe : "");
    unsetenv(PROBE_VARIABLE);
    TRY(start_python(request, executable));
    if (request->is_call)
        TRY(load_call_helpers(request, keyboard));
    Format format = FORMAT_ROW_BINARY;
    TRY(define(request, &format));
    TRY(connect_pipes(request, format));
    if (definition.memory_limit && !request->debugs)
        limit_memory();
    TRY(execute(&definition, &flow));
    return definition.is_dry_run ? answer_check(answer_descriptor) : OK;
}

static int finish(Status status) {
    status = report_end_output(&report, status);
    guards_limit_memory(0, NULL);
    guards_set_tracebacks(false);
    text_input_close(&flow.input);
    definition_release(&definition);
    interpreter_stop();
    fflush(stdout);
    guards_disarm();
    if (status == INPUT_IDLE) {
        children_end();
        monitor_stop();
        restart_now();
        fprintf(stderr, "chudf: %s: cannot start again: %s\n", report.name, strerror(errno));
        return FAIL_FUNCTION;
    }
    return report_finish(&report, status);
}

static void say_last_words(const char *message) { report_fatal(&report, message); }

/* By default glibc returns a block's buffers to the system and faults them in again for the next
 * block. An idle worker gives them back itself. */
static void keep_memory_between_blocks(void) {
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
}

int worker_run(RunRequest *request) {
    restart_prepare(request->argv);
    footprint_offer_to_oom_killer();
    char *executable = NULL;
    Status status = load_descriptor(request, &spec);
    if (status == OK)
        status = environment_choose(spec.code[CODE_VENV], spec.code[CODE_VERSION], request->argv,
                                    &executable);
    keep_memory_between_blocks();
    int keyboard = request->is_call ? pipes_lend_stdin() : -1;
    pipes_take();
    definition.is_dry_run = getenv(PROBE_VARIABLE) != NULL;
    /* Until the function has loaded, a failure is reported with what is known so far. */
    report.name = spec.path ? spec.name : request->name;
    report.breaks_stream = must_break(request, false);
    report.is_told_row_binary = request->output_format == FORMAT_ROW_BINARY;
    report.caller = (Caller){.target = request->target,
                             .is_unknown = !request->pool && !is_declared_table(request)};
    flow.protocol = protocol_of(request, descriptor(), is_declared_table(request));
    open_output(request, spec.format, &spec.results, is_declared_table(request));
    monitor_start(protocol_tick_ms(descriptor()));
    guards_install(say_last_words);
    if (status == OK)
        status = run(request, executable, keyboard);
    free(executable);
    return finish(status);
}
