/* An XML or YAML file as one tree of elements. Failures are FAIL_USAGE and start with the path. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/base/error.h"

typedef struct Node {
    char *name;
    char *text;         /* NULL if it has none. */
    char *from_env;     /* The variable that replaces the text, or NULL. */
    const char *remote; /* "incl" or "from_zk", if only the server can know the content. */
    int line;
    int text_line;
    struct Node *first_child;
    struct Node *last_child;
    struct Node *next;
} Node;

typedef struct Document {
    const char *path; /* Borrowed. */
    Node root;
    size_t node_count;
    size_t text_size; /* With entities and aliases expanded. */
} Document;

/* The caller frees `document` or `bytes`, even after a failure. */
MUST_USE Status document_load(const char *path, Document *document);
MUST_USE Status document_read_file(const char *path, Buffer *bytes);
/* The end of `path` chooses YAML or XML, as in ClickHouse. */
MUST_USE Status document_parse(const char *path, Slice bytes, Document *document);
void document_free(Document *document);

/* Sets a message that starts with "FILE:LINE: " and evaluates to FAIL_USAGE. */
#define FAIL_AT(document, line, ...)                                                               \
    (error_set(__VA_ARGS__), document_locate(document, line), FAIL_USAGE)
void document_locate(const Document *document, int line);

/* The first child with this name, or NULL. */
const Node *node_child(const Node *node, const char *name);
bool node_name_starts_with(const Node *node, const char *prefix);

/* The element's text, after from_env. It is never NULL and lasts as long as the document. */
MUST_USE Status node_text(const Document *document, const Node *node, const char **text);

/* The same, without the white space around it. */
MUST_USE Status node_trimmed(const Document *document, const Node *node, Slice *text);

/* These two read as ClickHouse does. A NULL `node` leaves `value` as it is. */
MUST_USE Status node_number(const Document *document, const Node *node, uint64_t *value);
MUST_USE Status node_boolean(const Document *document, const Node *node, bool *value);

/* For the two parsers. Each of these fails once the document has grown past its limits. */
MUST_USE Status document_count(Document *document, int line, int depth, size_t text_size);
Node *node_add(Node *parent, const char *name, int line);
void node_set_attribute(Node *node, const char *name, const char *value);

MUST_USE Status xml_parse(Slice bytes, Document *document);
MUST_USE Status yaml_parse(Slice bytes, Document *document);
