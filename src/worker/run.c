/* Starts a worker: finds the descriptor, starts Python, loads the function, and picks the loop. */
#include "chudf/worker/worker.h"

#include "chudf/base/limits.h"
#include "chudf/base/memory.h"
#include "chudf/module/module.h"
#include "chudf/process/parent.h"
#include "chudf/process/pipes.h"
#include "chudf/runtime/calls.h"
#include "chudf/runtime/environment.h"
#include "chudf/runtime/interpreter.h"
#include "chudf/worker/run.h"

#include <malloc.h>
#include <strings.h>
#include <sys/stat.h>

static FunctionSpec spec;

static bool is_python_file(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".py") == 0;
}

/* The descriptor's command accounts for every word, so what they seemed to say is void. */
static Status find_descriptor(RunRequest *request) {
    char **literals = NULL;
    Error error = *last_error();
    TRY(spec_find_for_script(request->target, request->words, request->word_count, &spec,
                             &literals));
    if (!spec.path)
        return FAIL(request->status, "%s", error.message);
    field_list_free(&request->parameters);
    field_list_free(&request->literals);
    for (size_t i = 0; i < spec.parameters.count; i++)
        field_list_add(&request->literals, literals[i], NULL);
    free((void *)literals);
    return OK;
}

static Status read_target(RunRequest *request) {
    if (request->is_script)
        return find_descriptor(request);
    TRY(request->status);
    if (is_python_file(request->target))
        return OK;
    if (request->arguments || request->returns)
        return FAIL(FAIL_USAGE,
                    "--arguments and --returns are for a .py file; a descriptor has its own types");
    return spec_load(request->target, request->name, &spec);
}

static void apply_descriptor(Worker *worker) {
    const char *mode = spec_option(&spec, "mode");
    worker->spec = &spec;
    worker->name = spec.name;
    worker->target = spec.path;
    worker->input_format = worker->input_format ? worker->input_format : spec.format;
    worker->mode = mode && strcasecmp(mode, "table") == 0 ? MODE_TABLE : MODE_ROW;
}

static bool mentions_table_mode(FILE *file) {
    static const char *const SIGNS[] = {"\"table\"", "'table'", ">table<", "mode: table",
                                        "Stream<"};
    char *line = NULL;
    size_t capacity = 0;
    bool found = false;
    while (!found && getline(&line, &capacity, file) > 0)
        for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
            found |= strcasestr(line, SIGNS[i]) != NULL;
    free(line);
    return found;
}

/* A function that fails to load cannot tell us its mode, so its text must. Breaking every stream
 * would hide a scalar function's error behind a parse error, except in Native. */
static bool may_be_table_function(const RunRequest *request) {
    struct stat info;
    if (request->output_format == FORMAT_NATIVE ||
        (request->signature && strstr(request->signature, "Stream")))
        return true;
    bool is_readable = stat(request->target, &info) == 0 && S_ISREG(info.st_mode) &&
                       (size_t)info.st_size <= MAX_DESCRIPTOR_BYTES;
    FILE *file = is_readable ? fopen(request->target, "re") : NULL;
    if (!file)
        return request->is_script || (is_python_file(request->target) && parent_is_clickhouse());
    bool found = mentions_table_mode(file);
    fclose(file);
    return found;
}

static PyObject *texts_of(const FieldList *list) {
    OWNED texts = PyList_New(0);
    for (size_t i = 0; texts && i < list->count; i++) {
        OWNED text = optional_text(list->items[i].name);
        if (!text || PyList_Append(texts, text) < 0)
            return NULL;
    }
    return disown(&texts);
}

static Status load(Worker *worker, const RunRequest *request, const char *executable,
                   int keyboard) {
    TRY(interpreter_start(executable, request->target, module_create));
    guards_enable_tracebacks();
    /* Line-buffered, so that a crash loses nothing that was printed. */
    PySys_SetObject("stdout", PySys_GetObject("stderr"));
    if (request->is_call) {
        worker->literal_io =
            python_call("chudf._function.call", "Call", "(Niii)", texts_of(&request->literals),
                        request->prints_json, request->debugs, keyboard);
        if (!worker->literal_io)
            return exception_to_status(NULL);
    }
    OWNED target = worker->spec ? spec_to_object(worker->spec) : optional_text(request->target);
    if (!target)
        return exception_to_status(NULL);
    worker->function =
        python_call("chudf._function.start", "prepare", "(NNNNNNNO)", disown(&target),
                    optional_text(request->name), optional_text(request->arguments),
                    optional_text(request->returns), optional_text(request->signature),
                    texts_of(&request->parameters),
                    request->is_call ? PyList_New(0) : texts_of(&request->literals),
                    request->is_script ? Py_True : Py_False);
    guards_check_fork();
    if (!worker->function)
        return exception_to_status(NULL);
    return worker_configure(worker);
}

static Status run_loop(Worker *worker) {
    if (worker->mode == MODE_TABLE) {
        pipes_expect_limit(worker->output_format == FORMAT_NATIVE ? worker->timeout_ms : 0);
        output_put_header(&worker->output);
        return run_table(worker);
    }
    return worker->mode == MODE_BATCH || worker->is_async || worker->concurrency > 1
               ? run_jobs(worker)
               : run_rows(worker);
}

/* A row may wait one tick before it is written, so a tick is a small part of either timeout. */
static int tick_ms(const Worker *worker) {
    enum { LONGEST_MS = 100, TICKS_PER_TIMEOUT = 50 };
    if (!worker->spec)
        return LONGEST_MS / 2;
    uint64_t timeout =
        spec.read_timeout_ms < spec.write_timeout_ms ? spec.read_timeout_ms : spec.write_timeout_ms;
    return timeout / TICKS_PER_TIMEOUT < LONGEST_MS ? (int)(timeout / TICKS_PER_TIMEOUT) + 1
                                                    : LONGEST_MS;
}

/* By default glibc returns a block's buffers to the system and faults them in again for the next
 * block. An idle worker gives them back itself. */
static void keep_memory_between_blocks(void) {
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
}

int worker_run(RunRequest *request) {
    static Worker worker;
    worker = (Worker){.name = request->name,
                      .target = request->target,
                      .input_format = request->input_format,
                      .output_format = request->output_format,
                      .is_call = request->is_call};
    char *executable = NULL;
    Status status = read_target(request);
    if (status == OK && spec.path)
        apply_descriptor(&worker);
    else
        worker.breaks_if_unknown = may_be_table_function(request);
    worker.output_format = worker.output_format ? worker.output_format : spec.format;
    if (status == OK)
        status = environment_choose(spec.code[CODE_VENV], spec.code[CODE_VERSION], request->argv,
                                    &executable);
    worker_open_output(&worker, worker.spec ? &spec.results : &worker.result_fields);
    keep_memory_between_blocks();
    int keyboard = request->is_call ? pipes_lend_stdin() : -1;
    pipes_take();
    monitor_start(tick_ms(&worker));
    guards_install(&worker);
    if (status == OK)
        status = load(&worker, request, executable, keyboard);
    free(executable);
    return worker_finish(&worker, status == OK ? run_loop(&worker) : status);
}
