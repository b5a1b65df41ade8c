/* One function's element into a FunctionSpec, with the defaults of ClickHouse's loader. */
#include "chudf/descriptor/function.h"

#include "chudf/base/memory.h"
#include "chudf/base/path.h"
#include "chudf/base/suggest.h"
#include "chudf/descriptor/script.h"
#include "chudf/types/parse.h"

#include <stdlib.h>

enum { DEFAULT_TIMEOUT_MS = 10000 };

static Status require(const Document *document, const Node *parent, const char *name,
                      const Node **child) {
    *child = node_child(parent, name);
    if (*child)
        return OK;
    for (const Node *other = parent->first_child; other; other = other->next)
        if (slice_is_any_case(slice_of(other->name), name))
            return FAIL_AT(document, other->line,
                           "ClickHouse minds letter case: write <%s> as <%s>", other->name, name);
    return FAIL_AT(document, parent->line, "<%s> has no <%s>", parent->name, name);
}

static Status required_text(const Document *document, const Node *parent, const char *name,
                            Slice *text, int *line) {
    const Node *child;
    TRY(require(document, parent, name, &child));
    *line = child->line;
    TRY(node_trimmed(document, child, text));
    return text->size ? OK : FAIL_AT(document, child->line, "<%s> is empty", name);
}

static Status located(Status status, const Document *document, int line) {
    if (status != OK)
        document_locate(document, line);
    return status;
}

/* ClickHouse keeps the spaces around a column's name, and reads a misnamed column as zeros. */
static Status read_column(const Document *document, const Node *parent, const char *type_element,
                          const char *name_element, const char *name, FieldList *columns) {
    Slice text;
    int line;
    const Type *type;
    TRY(required_text(document, parent, type_element, &text, &line));
    TRY(located(type_parse(text, &type), document, line));
    const Node *named = node_child(parent, name_element);
    if (named)
        TRY(node_text(document, named, &name));
    field_list_add(columns, text_copy(name), type);
    return OK;
}

static Status read_columns(const Document *document, const Node *function, FunctionSpec *spec) {
    for (const Node *node = function->first_child; node; node = node->next) {
        if (!node_name_starts_with(node, "argument"))
            continue;
        if (node_child(node, "argument") && !node_child(node, "type"))
            return FAIL_AT(document, node->line,
                           "each <argument> belongs directly in the function; remove <%s>",
                           node->name);
        char *name = text_format("c%zu", spec->arguments.count + 1);
        Status status = read_column(document, node, "type", "name", name, &spec->arguments);
        free(name);
        TRY(status);
    }
    return read_column(document, function, "return_type", "return_name", "result", &spec->results);
}

static Status read_protocol(const Document *document, const Node *function, FunctionSpec *spec) {
    Slice text;
    int line;
    TRY(required_text(document, function, "type", &text, &line));
    spec->is_pool = slice_is(text, "executable_pool");
    if (!spec->is_pool && !slice_is(text, "executable"))
        return FAIL_AT(document, line,
                       "<type> must be executable or executable_pool, in lower case, not '%.*s'",
                       SLICE_ARGS(text));

    TRY(required_text(document, function, "format", &text, &line));
    char *format = slice_copy(text);
    Status status = format_parse(format, &spec->format);
    free(format);
    TRY(located(status, document, line));

    const Node *reaction = node_child(function, "stderr_reaction");
    spec->logs_stderr = reaction && node_trimmed(document, reaction, &text) == OK &&
                        text.size >= 3 && slice_is_any_case((Slice){text.data, 3}, "log");

    spec->read_timeout_ms = spec->write_timeout_ms = DEFAULT_TIMEOUT_MS;
    TRY(node_boolean(document, node_child(function, "send_chunk_header"), &spec->chunk_header));
    TRY(node_boolean(document, node_child(function, "deterministic"), &spec->deterministic));
    TRY(node_number(document, node_child(function, "command_read_timeout"),
                    &spec->read_timeout_ms));
    return node_number(document, node_child(function, "command_write_timeout"),
                       &spec->write_timeout_ms);
}

/* ClickHouse ignores what it does not know, so a slip in <python> would drop every option. */
static Status find_python(const Document *document, const Node *function, const Node **python) {
    *python = NULL;
    for (const Node *node = function->first_child; node; node = node->next) {
        Suggestion nearest = {0};
        suggestion_offer(&nearest, slice_of(node->name), "python");
        if (strcmp(node->name, "include") == 0)
            return FAIL_AT(document, node->line,
                           "only the server can resolve <include>; write its elements here");
        if (!nearest.best || nearest.distance > 2)
            continue;
        if (nearest.distance > 0)
            return FAIL_AT(document, node->line, "unknown element <%s>; did you mean <python>?",
                           node->name);
        if (*python)
            return FAIL_AT(document, node->line, "<python> is given twice");
        *python = node;
    }
    return OK;
}

Status function_command(const Document *document, const Node *function, bool *direct,
                        Command *command) {
    *command = (Command){0};
    *direct = true;
    Slice text;
    int line;
    TRY(node_boolean(document, node_child(function, "execute_direct"), direct));
    TRY(required_text(document, function, "command", &text, &line));
    return located(command_parse(text, *direct, command), document, line);
}

static Status read_script(const Document *document, int line, const Command *command,
                          const Script *script, FunctionSpec *spec) {
    char *path = script ? path_beside("", script->path) : NULL;
    size_t index = script ? script->index : 0;
    Status status =
        script ? OK : script_find(document, line, command, spec->execute_direct, &path, &index);
    if (status == OK || spec->execute_direct)
        script_keep_words(command, status == OK ? index : 0, spec);
    if (spec->code[CODE_FILE] || spec->code[CODE_MODULE] || spec->code[CODE_SCRIPT]) {
        free(path);
        return OK;
    }
    spec->code[CODE_FILE] = path;
    return status;
}

static Status read_function(const Document *document, const Node *function, const Script *script,
                            Command *command, FunctionSpec *spec) {
    Slice text;
    int line;
    TRY(required_text(document, function, "name", &text, &line));
    spec->name = slice_copy(text);
    TRY(read_protocol(document, function, spec));
    TRY(read_columns(document, function, spec));

    TRY(function_command(document, function, &spec->execute_direct, command));
    TRY(required_text(document, function, "command", &text, &line));
    spec->command = slice_copy(text);
    for (size_t i = 0; i < command->words.count; i++)
        field_list_add(&spec->command_words, text_copy(command->words.items[i].name), NULL);
    for (size_t i = 0; i < command->parameters.count; i++)
        field_list_add(&spec->parameters, text_copy(command->parameters.items[i].name),
                       command->parameters.items[i].type);
    if (spec->parameters.count && spec->is_pool)
        return FAIL_AT(document, line,
                       "ClickHouse refuses parameters in a pool; use <type>executable</type>, or "
                       "make %s an argument",
                       spec->parameters.items[0].name);
    if (spec->parameters.count && !spec->execute_direct)
        return FAIL_AT(document, line,
                       "ClickHouse refuses parameters in a shell command; remove <execute_direct>");

    if (script && !script->path)
        return OK;
    const Node *python;
    TRY(find_python(document, function, &python));
    TRY(python_element_read(document, python, spec));
    return read_script(document, line, command, script, spec);
}

Status function_spec(const Document *document, const Node *function, const Script *script,
                     FunctionSpec *spec) {
    *spec = (FunctionSpec){.path = text_copy(document->path),
                           .line = function->line,
                           .is_table = python_element_says_table(document, function)};
    Command command = {0};
    Status status = read_function(document, function, script, &command, spec);
    command_free(&command);
    if (status != OK)
        spec_keep_for_report(spec);
    return status;
}
