/* The <python> element. ClickHouse ignores it, so its letter case and spaces are free. */
#include "chudf/base/memory.h"
#include "chudf/base/path.h"
#include "chudf/base/suggest.h"
#include "chudf/descriptor/function.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

typedef enum Kind { TEXT, SOURCE, PATH, VERSION, CHOICE, NUMBER, BOOLEAN } Kind;

static const struct {
    const char *name;
    Kind kind;
    const char *choices[4];
    uint64_t least;
    uint64_t most;
} OPTIONS[OPTION_COUNT] = {
    [OPTION_FILE] = {"file", .kind = PATH},
    [OPTION_MODULE] = {"module", .kind = TEXT},
    [OPTION_SCRIPT] = {"script", .kind = SOURCE},
    [OPTION_ENTRY] = {"entry", .kind = TEXT},
    [OPTION_VENV] = {"venv", .kind = PATH},
    [OPTION_VERSION] = {"version", .kind = VERSION},
    [OPTION_MODE] = {"mode", CHOICE, .choices = {"row", "batch", "table"}},
    [OPTION_BATCH_SIZE] = {"batch_size", NUMBER, .least = 1, .most = INT32_MAX},
    [OPTION_ON_NULL] = {"on_null", CHOICE, .choices = {"call", "null"}},
    [OPTION_ON_ERROR] = {"on_error", CHOICE, .choices = {"raise", "null", "default"}},
    [OPTION_CACHE] = {"cache", NUMBER, .most = INT32_MAX},
    [OPTION_CONCURRENCY] = {"concurrency", NUMBER, .least = 1, .most = INT32_MAX},
    [OPTION_SHOW_VALUES] = {"show_values", .kind = BOOLEAN},
    [OPTION_SIGNATURE] = {"signature", .kind = TEXT},
};

const char *python_option_name(PythonOption option) { return OPTIONS[option].name; }

static Status find_option(const Document *document, const Node *node, PythonOption *option) {
    Suggestion nearest = {0};
    for (*option = 0; *option < OPTION_COUNT; ++*option) {
        if (slice_is_any_case(slice_of(node->name), OPTIONS[*option].name))
            return OK;
        suggestion_offer(&nearest, slice_of(node->name), OPTIONS[*option].name);
    }
    error_set("unknown element <%.80s> in <python>", node->name);
    if (nearest.best)
        error_append("; did you mean <%s>?", nearest.best);
    else
        for (size_t i = 0; i < OPTION_COUNT; i++)
            error_append("%s%s", i ? ", " : "; it takes ", OPTIONS[i].name);
    document_locate(document, node->line);
    return FAIL_USAGE;
}

static Status read_choice(const Document *document, const Node *node, Slice text,
                          const char *const *choices, char **value) {
    for (size_t i = 0; choices[i]; i++) {
        if (slice_is_any_case(text, choices[i])) {
            *value = text_copy(choices[i]);
            return OK;
        }
    }
    error_set("<%s> must be ", node->name);
    for (size_t i = 0; choices[i]; i++)
        error_append("%s%s", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    error_append(", not '%.*s'", SLICE_ARGS(text));
    document_locate(document, node->line);
    return FAIL_USAGE;
}

static Status read_version(const Document *document, const Node *node, Slice text, char **value) {
    bool valid = text.size > 2 && text.size <= 4 && memcmp(text.data, "3.", 2) == 0;
    for (size_t i = 2; valid && i < text.size; i++)
        valid = isdigit(text.data[i]);
    if (!valid)
        return FAIL_AT(document, node->line,
                       "<version> must be a Python version such as 3.12, not '%.*s'",
                       SLICE_ARGS(text));
    *value = slice_copy(text);
    return OK;
}

static Status read_option(const Document *document, const Node *node, PythonOption option,
                          char **value) {
    const char *whole;
    TRY(node_text(document, node, &whole));
    Slice text = slice_trimmed(slice_of(whole));
    if (text.size == 0)
        return FAIL_AT(document, node->line, "<%s> is empty", node->name);
    uint64_t number = 0;
    bool flag = false;
    switch (OPTIONS[option].kind) {
    case TEXT:
        *value = slice_copy(text);
        break;
    case SOURCE:
        *value = text_copy(whole);
        break;
    case PATH: {
        char *path = slice_copy(text);
        *value = path_beside(document->path, path);
        free(path);
        break;
    }
    case VERSION:
        return read_version(document, node, text, value);
    case CHOICE:
        return read_choice(document, node, text, OPTIONS[option].choices, value);
    case NUMBER:
        TRY(node_number(document, node, &number));
        if (number < OPTIONS[option].least || number > OPTIONS[option].most)
            return FAIL_AT(document, node->line, "<%s> must be from %" PRIu64 " to %" PRIu64,
                           node->name, OPTIONS[option].least, OPTIONS[option].most);
        *value = text_format("%" PRIu64, number);
        break;
    case BOOLEAN:
        TRY(node_boolean(document, node, &flag));
        *value = text_copy(flag ? "1" : "0");
        break;
    }
    return OK;
}

Status python_element_read(const Document *document, const Node *python, FunctionSpec *spec) {
    if (!python)
        return OK;
    if (python->remote || python->from_env)
        return FAIL_AT(document, python->line,
                       "<python> cannot be substituted as a whole; put from_env on its children");
    if (python->text && slice_trimmed(slice_of(python->text)).size)
        return FAIL_AT(document, python->line,
                       "<python> holds text; put a path in <file>, or code in <script>");
    for (const Node *node = python->first_child; node; node = node->next) {
        PythonOption option;
        TRY(find_option(document, node, &option));
        if (spec->python[option])
            return FAIL_AT(document, node->line, "<%s> is given twice", node->name);
        TRY(read_option(document, node, option, &spec->python[option]));
        if (option == OPTION_SCRIPT)
            spec->script_line = node->text_line;
        char **given = spec->python;
        if (!!given[OPTION_FILE] + !!given[OPTION_MODULE] + !!given[OPTION_SCRIPT] > 1)
            return FAIL_AT(document, node->line,
                           "<python> takes only one of <file>, <module> and <script>");
    }
    return OK;
}
