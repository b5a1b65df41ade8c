/* Picks a function from a descriptor by its name. */
#include "chudf/descriptor/function.h"

#include "chudf/base/memory.h"
#include "chudf/base/path.h"

#include <stdlib.h>

enum { NAMES_LISTED = 20 };

const Node *function_next(const Document *document, const Node *previous) {
    const Node *node = previous ? previous->next : document->root.first_child;
    while (node && !node_name_starts_with(node, "function"))
        node = node->next;
    return node;
}

Status functions_present(const Document *document) {
    const Node *function = function_next(document, NULL);
    if (!function && node_child(&document->root, "name"))
        return FAIL_AT(document, document->root.line,
                       "the function's elements are at the top; they belong in "
                       "<functions><function>, or in YAML under `functions:`");
    if (!function)
        return FAIL_AT(document, document->root.line, "no <function> here (in lower case)");
    for (; function; function = function_next(document, function))
        if (node_child(function, "function") && !node_child(function, "name"))
            return FAIL_AT(document, function->line,
                           "each <function> belongs directly in the root; remove <%s>",
                           function->name);
    return OK;
}

/* Empty if it has none that can be read. */
static Slice name_of(const Document *document, const Node *function) {
    const Node *node = node_child(function, "name");
    Slice name;
    return node && node_trimmed(document, node, &name) == OK ? name : slice_of("");
}

static Status fail_with_names(const Document *document, const char *wanted) {
    Buffer names = {0};
    size_t count = 0;
    for (const Node *node = NULL; (node = function_next(document, node)); count++) {
        Slice name = name_of(document, node);
        if (count < NAMES_LISTED)
            buffer_printf(&names, "%s%.*s", count ? ", " : "", SLICE_ARGS(name));
    }
    if (count > NAMES_LISTED)
        buffer_printf(&names, " and %zu more", count - NAMES_LISTED);
    if (wanted)
        error_set("no function is called %.200s; there is: %s", wanted, buffer_text(&names));
    else
        error_set("name one of its %zu functions: %s", count, buffer_text(&names));
    document_locate(document, document->root.line);
    buffer_free(&names);
    return FAIL_USAGE;
}

static Slice command_of(const Document *document, const Node *function) {
    const Node *node = node_child(function, "command");
    Slice text;
    return node && node_trimmed(document, node, &text) == OK ? text : slice_of("");
}

/* As in `chudf run THIS_FILE`. The functions of a #! script are matched by search.c. */
static bool runs_this_file(const Document *document, const Node *function) {
    Command command;
    bool direct, found = false;
    Status status = function_command(document, function, &direct, &command);
    for (size_t i = 0; status == OK && !found && i < command.words.count; i++) {
        char *path = path_beside(document->path, command.words.items[i].name);
        found = same_file(path, document->path);
        free(path);
    }
    command_free(&command);
    return found;
}

static bool is_sharer(const Document *document, const Node *chosen, const Node *other) {
    return other != chosen &&
           slice_equals(command_of(document, chosen), command_of(document, other)) &&
           runs_this_file(document, chosen);
}

static bool all_share(const Document *document, const Node *first) {
    for (const Node *node = first; (node = function_next(document, node));)
        if (!is_sharer(document, first, node))
            return false;
    return true;
}

static Status choose(const Document *document, const char *name, const Node **chosen) {
    const Node *first = function_next(document, NULL);
    *chosen = NULL;
    for (const Node *node = first; name && node; node = function_next(document, node)) {
        if (!slice_is(name_of(document, node), name))
            continue;
        if (*chosen)
            return FAIL_AT(document, node->line, "function %s is already defined on line %d", name,
                           (*chosen)->line);
        *chosen = node;
    }
    if (*chosen)
        return OK;
    TRY(functions_present(document));
    /* A lone function without a name is told so when it is read. */
    if (name ? function_next(document, first) || name_of(document, first).size
             : !all_share(document, first))
        return fail_with_names(document, name);
    *chosen = first;
    return OK;
}

static const Script NO_CODE = {0};

static Status add_sharers(const Document *document, const Node *chosen, const Script *script,
                          FunctionSpec *spec) {
    for (const Node *node = NULL; (node = function_next(document, node));) {
        FunctionSpec other;
        if (is_sharer(document, chosen, node)) {
            TRY(function_spec(document, node, script, &other));
            spec_add_sharer(spec, &other);
        }
    }
    return OK;
}

static Status load(const char *path, const char *name, const Script *script, FunctionSpec *spec) {
    *spec = (FunctionSpec){0};
    Document document;
    const Node *function = NULL;
    Status status = document_load(path, &document);
    if (status == OK)
        status = choose(&document, name, &function);
    if (status == OK)
        status = function_spec(&document, function, script, spec);
    /* A command that names its function runs that one's code for all of them. */
    if (status == OK && !script)
        status = add_sharers(&document, function, name ? &NO_CODE : NULL, spec);
    if (status != OK)
        spec_keep_for_report(spec);
    document_free(&document);
    return status;
}

Status spec_load(const char *path, const char *name, FunctionSpec *spec) {
    return load(path, name, NULL, spec);
}

Status spec_load_outline(const char *path, const char *name, FunctionSpec *spec) {
    return load(path, name, &NO_CODE, spec);
}

void spec_keep_for_report(FunctionSpec *spec) {
    FunctionSpec kept = {.format = spec->format, .is_table = spec->is_table};
    spec_free(spec);
    *spec = kept;
}

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

void spec_add_sharer(FunctionSpec *spec, const FunctionSpec *other) {
    spec->is_pool |= other->is_pool;
    spec->deterministic &= other->deterministic;
    spec->logs_stderr &= other->logs_stderr;
    spec->read_timeout_ms = least(spec->read_timeout_ms, other->read_timeout_ms);
    spec->write_timeout_ms = least(spec->write_timeout_ms, other->write_timeout_ms);
    FunctionSpec *last = spec->last_sharer ? spec->last_sharer : spec;
    spec->last_sharer = last->sharer = NEW(FunctionSpec, 1);
    *last->sharer = *other;
}

void spec_free(FunctionSpec *spec) {
    free(spec->path);
    free(spec->name);
    free(spec->command);
    field_list_free(&spec->arguments);
    field_list_free(&spec->results);
    field_list_free(&spec->parameters);
    field_list_free(&spec->command_words);
    field_list_free(&spec->words);
    for (size_t i = 0; i < CODE_PART_COUNT; i++)
        free(spec->code[i]);
    for (size_t i = 0; i < spec->option_count; i++) {
        free(spec->options[i].name);
        free(spec->options[i].text);
    }
    free(spec->options);
    if (spec->sharer)
        spec_free(spec->sharer);
    free(spec->sharer);
    *spec = (FunctionSpec){0};
}
