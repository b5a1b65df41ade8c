#include "chudf/descriptor/document.h"

#include "chudf/base/limits.h"
#include "chudf/base/memory.h"
#include "chudf/base/privileges.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_NODES = 1 << 20, READ_SIZE = 1 << 16 };

Status document_read_file(const char *path, Buffer *bytes) {
    privileges_before_reading(path);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? -1 : 1;
    while (size > 0 && bytes->size <= MAX_DESCRIPTOR_BYTES) {
        size = read(file, buffer_reserve(bytes, READ_SIZE), READ_SIZE);
        bytes->size += size > 0 ? (size_t)size : 0;
    }
    int reason = errno;
    if (file >= 0)
        close(file);
    if (size < 0)
        return FAIL(FAIL_USAGE, "%s: %s", path, strerror(reason));
    if (bytes->size > MAX_DESCRIPTOR_BYTES)
        return FAIL(FAIL_USAGE, "%s: a descriptor may hold at most 16 MiB", path);
    return OK;
}

Status document_parse(const char *path, Slice bytes, Document *document) {
    *document = (Document){.path = path, .root.line = 1};
    const char *dot = strrchr(path, '.');
    Slice suffix = slice_of(dot ? dot : "");
    bool is_yaml = slice_is_any_case(suffix, ".yaml") || slice_is_any_case(suffix, ".yml");
    return is_yaml ? yaml_parse(bytes, document) : xml_parse(bytes, document);
}

Status document_load(const char *path, Document *document) {
    *document = (Document){.path = path};
    Buffer bytes = {0};
    Status status = document_read_file(path, &bytes);
    if (status == OK)
        status = document_parse(path, buffer_slice(&bytes), document);
    buffer_free(&bytes);
    return status;
}

static void free_content(Node *node) {
    for (Node *child = node->first_child, *next; child; child = next) {
        next = child->next;
        free_content(child);
        free(child);
    }
    free(node->name);
    free(node->text);
    free(node->from_env);
}

void document_free(Document *document) {
    free_content(&document->root);
    *document = (Document){0};
}

void document_locate(const Document *document, int line) {
    error_prepend("%s:%d: ", document->path, line);
}

Status document_count(Document *document, int line, int depth, size_t text_size) {
    if (depth > MAX_NESTING)
        return FAIL_AT(document, line, "elements nest more than %d deep", MAX_NESTING);
    /* A one-byte encoding takes up to three bytes in UTF-8. */
    document->text_size += text_size;
    if (document->node_count > MAX_NODES || document->text_size > 3 * MAX_DESCRIPTOR_BYTES)
        return FAIL_AT(document, line,
                       "the descriptor expands to more than 2^20 elements or 48 MiB of text");
    return OK;
}

Node *node_add(Node *parent, const char *name, int line) {
    Node *node = NEW(Node, 1);
    node->name = text_copy(name);
    node->line = node->text_line = line;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = node;
    parent->last_child = node;
    return node;
}

void node_set_attribute(Node *node, const char *name, const char *value) {
    if (strcmp(name, "from_env") == 0) {
        free(node->from_env);
        node->from_env = text_copy(value);
    } else if (strcmp(name, "incl") == 0) {
        node->remote = "incl";
    } else if (strcmp(name, "from_zk") == 0) {
        node->remote = "from_zk";
    }
}

const Node *node_child(const Node *node, const char *name) {
    const Node *child = node->first_child;
    while (child && strcmp(child->name, name) != 0)
        child = child->next;
    return child;
}

bool node_name_starts_with(const Node *node, const char *prefix) {
    return strncmp(node->name, prefix, strlen(prefix)) == 0;
}

Status node_text(const Document *document, const Node *node, const char **text) {
    *text = node->text ? node->text : "";
    if (node->remote)
        return FAIL_AT(document, node->line,
                       "<%s> uses %s, which only the server can resolve; write the value itself, "
                       "or use from_env",
                       node->name, node->remote);
    if (node->first_child)
        return FAIL_AT(document, node->first_child->line,
                       "<%s> must hold text, but holds the element <%s>", node->name,
                       node->first_child->name);
    const char *variable = node->from_env ? getenv(node->from_env) : NULL;
    if (variable)
        *text = variable;
    else if (node->from_env && slice_trimmed(slice_of(*text)).size == 0)
        return FAIL_AT(document, node->line,
                       "<%s> comes from the environment variable %s, which is not set", node->name,
                       node->from_env);
    return OK;
}

Status node_trimmed(const Document *document, const Node *node, Slice *text) {
    const char *whole;
    TRY(node_text(document, node, &whole));
    *text = slice_trimmed(slice_of(whole));
    return OK;
}

/* `text` lies within a C string. */
static bool parse_number(Slice text, uint64_t *value) {
    if (text.size == 0 || text.data[0] == '-')
        return false;
    char *end;
    errno = 0;
    bool is_hex = text.size > 2 && tolower(text.data[1]) == 'x';
    *value = strtoull((const char *)text.data, &end, is_hex ? 16 : 10);
    return errno == 0 && (const uint8_t *)end == text.data + text.size;
}

Status node_number(const Document *document, const Node *node, uint64_t *value) {
    if (!node)
        return OK;
    Slice text;
    TRY(node_trimmed(document, node, &text));
    if (!parse_number(text, value))
        return FAIL_AT(document, node->line, "<%s> must be a whole number, not '%.*s'", node->name,
                       SLICE_ARGS(text));
    return OK;
}

Status node_boolean(const Document *document, const Node *node, bool *value) {
    static const char *const WORDS[] = {"false", "true", "no", "yes", "off", "on"};
    if (!node)
        return OK;
    Slice text;
    TRY(node_trimmed(document, node, &text));
    uint64_t number = 0;
    bool known = parse_number(text, &number);
    for (size_t i = 0; i < COUNT_OF(WORDS) && !known; i++) {
        known = slice_is_any_case(text, WORDS[i]);
        number = i % 2;
    }
    if (!known)
        return FAIL_AT(document, node->line, "<%s> must be 1, 0, true or false, not '%.*s'",
                       node->name, SLICE_ARGS(text));
    *value = number != 0;
    return OK;
}
