/* Picks a function from a descriptor by its name. */
#include "chudf/descriptor/function.h"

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
    if (function_next(document, first) || (name && name_of(document, first).size))
        return fail_with_names(document, name);
    *chosen = first;
    return OK;
}

Status spec_load(const char *path, const char *name, FunctionSpec *spec) {
    *spec = (FunctionSpec){0};
    Document document;
    const Node *function = NULL;
    Status status = document_load(path, &document);
    if (status == OK)
        status = choose(&document, name, &function);
    if (status == OK)
        status = function_spec(&document, function, NULL, spec);
    document_free(&document);
    return status;
}

void spec_free(FunctionSpec *spec) {
    free(spec->path);
    free(spec->name);
    free(spec->command);
    field_list_free(&spec->arguments);
    field_list_free(&spec->results);
    field_list_free(&spec->parameters);
    for (size_t i = 0; i < CODE_PART_COUNT; i++)
        free(spec->code[i]);
    for (size_t i = 0; i < spec->option_count; i++) {
        free(spec->options[i].name);
        free(spec->options[i].text);
    }
    free(spec->options);
    *spec = (FunctionSpec){0};
}
