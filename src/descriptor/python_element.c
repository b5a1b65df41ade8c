/* The <python> element. ClickHouse ignores it, so its letter case and spaces are free.
 *
 * The children that find the code and its Python are read here, as they are needed before Python
 * starts. The others are kept as text for the table in chudf/_function/options.py. */
#include "chudf/base/memory.h"
#include "chudf/base/path.h"
#include "chudf/descriptor/function.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_CHILDREN = 100 };

static const char *const NAMES[CODE_PART_COUNT] = {
    [CODE_FILE] = "file",   [CODE_MODULE] = "module", [CODE_SCRIPT] = "script",
    [CODE_ENTRY] = "entry", [CODE_VENV] = "venv",     [CODE_VERSION] = "version",
};

const char *code_part_name(CodePart part) { return NAMES[part]; }

static bool is_version(Slice text) {
    bool valid = text.size > 2 && text.size <= 4 && memcmp(text.data, "3.", 2) == 0;
    for (size_t i = 2; valid && i < text.size; i++)
        valid = isdigit(text.data[i]);
    return valid;
}

static Status read_code_part(const Document *document, const Node *node, CodePart part,
                             const char *whole, FunctionSpec *spec) {
    Slice text = slice_trimmed(slice_of(whole));
    if (part == CODE_VERSION && !is_version(text))
        return FAIL_AT(document, node->line,
                       "<version> must be a Python version such as 3.12, not '%.*s'",
                       SLICE_ARGS(text));
    char **code = spec->code;
    code[part] = part == CODE_SCRIPT ? text_copy(whole) : slice_copy(text);
    if (part == CODE_SCRIPT)
        spec->script_line = node->text_line;
    if (part == CODE_FILE || part == CODE_VENV) {
        char *written = code[part];
        code[part] = path_beside(document->path, written);
        free(written);
    }
    if (!!code[CODE_FILE] + !!code[CODE_MODULE] + !!code[CODE_SCRIPT] > 1)
        return FAIL_AT(document, node->line,
                       "<python> takes only one of <file>, <module> and <script>");
    return OK;
}

static Status read_child(const Document *document, const Node *node, FunctionSpec *spec) {
    const char *whole;
    TRY(node_text(document, node, &whole));
    Slice text = slice_trimmed(slice_of(whole));
    if (text.size == 0)
        return FAIL_AT(document, node->line, "<%.80s> is empty", node->name);
    for (CodePart part = 0; part < CODE_PART_COUNT; part++)
        if (strcasecmp(node->name, NAMES[part]) == 0)
            return read_code_part(document, node, part, whole, spec);
    if (spec->option_count == MOST_CHILDREN)
        return FAIL_AT(document, node->line, "<python> has more elements than there are options");
    spec->options = reallocate(spec->options, (spec->option_count + 1) * sizeof(OptionText));
    spec->options[spec->option_count++] =
        (OptionText){node->line, text_copy(node->name), slice_copy(text)};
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
        for (const Node *earlier = python->first_child; earlier != node; earlier = earlier->next)
            if (strcasecmp(earlier->name, node->name) == 0)
                return FAIL_AT(document, node->line, "<%.80s> is given twice", node->name);
        TRY(read_child(document, node, spec));
    }
    return OK;
}

static const Node *child_in_any_case(const Node *parent, const char *name) {
    const Node *node = parent ? parent->first_child : NULL;
    while (node && strcasecmp(node->name, name) != 0)
        node = node->next;
    return node;
}

bool python_element_says_table(const Document *document, const Node *function) {
    const Node *mode = child_in_any_case(child_in_any_case(function, "python"), "mode");
    Slice text;
    return mode && node_trimmed(document, mode, &text) == OK && slice_is_any_case(text, "table");
}
