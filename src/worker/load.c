#include "chudf/worker/load.h"

#include "chudf/base/path.h"
#include "chudf/descriptor/script.h"
#include "chudf/module/module.h"
#include "chudf/process/guards.h"
#include "chudf/runtime/calls.h"
#include "chudf/runtime/exceptions.h"

/* If a descriptor has these words as its command, it alone says what they mean. So whatever we took
 * them for is dropped, and so is any mistake that we found in them. */
static Status find_descriptor(RunRequest *request, FunctionSpec *spec) {
    char **literals = NULL;
    Error mistake = *last_error();
    Status status =
        spec_find_for_script(request->target, request->words, request->word_count, spec, &literals);
    if (status == OK && !spec->path) {
        error_restore(&mistake);
        return request->status;
    }
    if (spec->format) {
        request->mode = NULL;
        request->input_format = request->output_format = FORMAT_UNSET;
        request->chunk_header = request->is_checked = false;
        request->pool = POOL_NONE;
    }
    TRY(status);
    field_list_free(&request->parameters);
    field_list_free(&request->literals);
    for (size_t i = 0; i < spec->parameters.count; i++)
        field_list_add(&request->literals, literals[i], NULL);
    free((void *)literals);
    return OK;
}

Status load_descriptor(RunRequest *request, FunctionSpec *spec) {
    if (request->is_script)
        return find_descriptor(request, spec);
    TRY(request->status);
    if (is_python_script(request->target) || is_folder(request->target))
        return OK;
    if (request->arguments || request->returns)
        return FAIL(FAIL_USAGE,
                    "--arguments and --returns are for a .py file; a descriptor has its own types");
    return spec_load(request->target, request->name, spec);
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

Status load_call_helpers(const RunRequest *request, int keyboard) {
    OWNED done = python_call("chudf._function.call", "prepare", "(ii)", request->debugs, keyboard);
    return done ? OK : exception_to_status(NULL);
}

Status load_function(const RunRequest *request, const FunctionSpec *spec, PyObject **function) {
    PyObject *target = spec->path ? spec_to_object(spec) : optional_text(request->target);
    if (!target)
        return exception_to_status(NULL);
    /* clang-format off */
    *function = python_call_with_keywords(
        "chudf._function.start", "prepare", "{sN sN sN sN sN sN sN sN sN sN}",
        "target", target,
        "name", optional_text(request->name),
        "mode", optional_text(request->mode),
        "arguments", optional_text(request->arguments),
        "returns", optional_text(request->returns),
        "signature", optional_text(request->signature),
        "assignments", texts_of(&request->parameters),
        "words", request->is_call ? PyList_New(0) : texts_of(&request->literals),
        "is_script", PyBool_FromLong(request->is_script),
        "is_call", PyBool_FromLong(request->is_call));
    /* clang-format on */
    guards_check_fork();
    return *function ? OK : exception_to_status(NULL);
}
