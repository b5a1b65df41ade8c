/* YAML into a Document, as ClickHouse maps it: the root is implicit, a list repeats its key, and
 * "@key" is an attribute.
 *
 * libyaml's own loader takes quadratic time on many anchors or deep nesting, so this records its
 * events, within limits, and replays them for each alias. */
#include "chudf/base/limits.h"
#include "chudf/base/memory.h"
#include "chudf/base/table.h"
#include "chudf/descriptor/document.h"

#include <stdlib.h>
#include <yaml.h>

enum { MAX_EVENTS = 1 << 22 };

typedef struct Event {
    yaml_event_type_t type;
    int line;
    char *text;    /* A scalar's. */
    size_t target; /* An alias's: the index of its anchor. */
} Event;

typedef struct Recording {
    Document *document;
    Buffer events;
    Table anchors; /* To an owned index. */
    int depth;
} Recording;

static size_t event_count(const Recording *recording) {
    return recording->events.size / sizeof(Event);
}

static const Event *event_at(const Recording *recording, size_t index) {
    return (const Event *)(const void *)buffer_slice(&recording->events).data + index;
}

static void record_anchor(Recording *recording, const yaml_char_t *anchor) {
    if (!anchor)
        return;
    Slice name = slice_of((const char *)anchor);
    size_t *index = table_get(&recording->anchors, name);
    if (!index) {
        index = NEW(size_t, 1);
        table_put(&recording->anchors, name, index);
    }
    *index = event_count(recording);
}

static Status record_scalar(Recording *recording, const yaml_event_t *source, Event *event) {
    Slice text = {source->data.scalar.value, source->data.scalar.length};
    yaml_scalar_style_t style = source->data.scalar.style;
    if (memchr(text.data, 0, text.size))
        return FAIL_AT(recording->document, event->line, "a value holds a NUL character");
    record_anchor(recording, source->data.scalar.anchor);
    if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE)
        event->line++;
    /* A bare null stays text, because `on_null: null` means the word. */
    event->text = slice_copy(text);
    return OK;
}

static Status record(Recording *recording, const yaml_event_t *source) {
    Event event = {.type = source->type, .line = (int)source->start_mark.line + 1};
    switch (source->type) {
    case YAML_SCALAR_EVENT:
        TRY(record_scalar(recording, source, &event));
        break;
    case YAML_ALIAS_EVENT: {
        const char *name = (const char *)source->data.alias.anchor;
        const size_t *index = table_get(&recording->anchors, slice_of(name));
        if (!index)
            return FAIL_AT(recording->document, event.line, "unknown alias *%.80s", name);
        event.target = *index;
        break;
    }
    case YAML_SEQUENCE_START_EVENT:
        record_anchor(recording, source->data.sequence_start.anchor);
        recording->depth++;
        break;
    case YAML_MAPPING_START_EVENT:
        record_anchor(recording, source->data.mapping_start.anchor);
        recording->depth++;
        break;
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        recording->depth--;
        break;
    default:
        return OK;
    }
    buffer_append(&recording->events, &event, sizeof event);
    if (event_count(recording) > MAX_EVENTS)
        return FAIL_AT(recording->document, event.line,
                       "the descriptor has more than 2^20 elements");
    return document_count(recording->document, event.line, recording->depth, 0);
}

static Status syntax_error(const Document *document, const yaml_parser_t *parser) {
    const char *problem = parser->problem ? parser->problem : "out of memory";
    if (parser->error == YAML_READER_ERROR)
        return FAIL(FAIL_USAGE, "%s: invalid YAML: %s at byte %zu; save the file as UTF-8",
                    document->path, problem, parser->problem_offset);
    if (parser->buffer.pointer < parser->buffer.last && *parser->buffer.pointer == '\t')
        return FAIL_AT(document, (int)parser->problem_mark.line + 1,
                       "invalid YAML: indent with spaces, not tabs");
    return FAIL_AT(document, (int)parser->problem_mark.line + 1, "invalid YAML: %s%s%s", problem,
                   parser->context ? " " : "", parser->context ? parser->context : "");
}

/* ClickHouse reads the first document only. */
static Status record_first_document(Recording *recording, yaml_parser_t *parser) {
    for (;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return syntax_error(recording->document, parser);
        bool last = event.type == YAML_DOCUMENT_END_EVENT || event.type == YAML_STREAM_END_EVENT;
        Status status = record(recording, &event);
        yaml_event_delete(&event);
        if (status != OK || last)
            return status;
    }
}

static const Event *resolved(const Recording *recording, size_t index) {
    const Event *event = event_at(recording, index);
    return event->type == YAML_ALIAS_EVENT ? event_at(recording, event->target) : event;
}

static void set_text(Node *node, const Event *scalar) {
    free(node->text);
    node->text = text_copy(scalar->text);
    node->text_line = scalar->line;
}

static Status build(Recording *recording, size_t *at, Node *parent, Node *node, int depth);

static Status build_entry(Recording *recording, size_t *at, Node *node, int depth) {
    const Event *key = resolved(recording, (*at)++);
    if (key->type != YAML_SCALAR_EVENT)
        return FAIL_AT(recording->document, key->line, "a key must be text");
    const Event *value = resolved(recording, *at);
    bool is_attribute = key->text[0] == '@';
    TRY(document_count(recording->document, key->line, depth, strlen(key->text)));
    if (value->type != YAML_SCALAR_EVENT || !(is_attribute || strcmp(key->text, "#text") == 0))
        return build(recording, at, node, node_add(node, key->text, key->line), depth + 1);
    (*at)++;
    if (is_attribute)
        node_set_attribute(node, key->text + 1, value->text);
    else
        set_text(node, value);
    recording->document->node_count++;
    return document_count(recording->document, key->line, depth, strlen(value->text));
}

/* Fills `node` from the value at `*at`. `parent` is NULL for the root, which is never repeated. */
static Status build(Recording *recording, size_t *at, Node *parent, Node *node, int depth) {
    const Event *event = event_at(recording, (*at)++);
    size_t target = event->target;
    recording->document->node_count++;
    TRY(document_count(recording->document, event->line, depth,
                       event->text ? strlen(event->text) : 0));
    switch (event->type) {
    case YAML_ALIAS_EVENT:
        return build(recording, &target, parent, node, depth + 1);
    case YAML_SEQUENCE_START_EVENT:
        for (bool first = true; event_at(recording, *at)->type != YAML_SEQUENCE_END_EVENT;
             first = false) {
            int line = event_at(recording, *at)->line;
            if (parent && !first) {
                TRY(document_count(recording->document, line, depth, strlen(node->name)));
                node = node_add(parent, node->name, line);
            }
            node->line = line;
            TRY(build(recording, at, parent, node, depth + 1));
        }
        break;
    case YAML_MAPPING_START_EVENT:
        while (event_at(recording, *at)->type != YAML_MAPPING_END_EVENT)
            TRY(build_entry(recording, at, node, depth));
        break;
    default:
        set_text(node, event);
        return OK;
    }
    (*at)++;
    return OK;
}

Status yaml_parse(Slice bytes, Document *document) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return FAIL_AT(document, 1, "out of memory");
    yaml_parser_set_input_string(&parser, bytes.data, bytes.size);
    Recording recording = {.document = document};
    document->root.name = text_copy("clickhouse");
    Status status = record_first_document(&recording, &parser);
    size_t at = 0;
    if (status == OK && event_count(&recording))
        status = build(&recording, &at, NULL, &document->root, 0);
    for (size_t i = 0; i < event_count(&recording); i++)
        free(event_at(&recording, i)->text);
    buffer_free(&recording.events);
    table_free(&recording.anchors, free);
    yaml_parser_delete(&parser);
    return status;
}
