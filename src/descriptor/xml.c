/* XML into a Document, with expat. */
#include "chudf/base/limits.h"
#include "chudf/descriptor/document.h"

#include <expat.h>
#include <iconv.h>
#include <stdlib.h>

typedef struct Builder {
    XML_Parser parser;
    Document *document;
    Status status;
    int depth;
    struct {
        Node *node;
        Buffer text;
    } open[MAX_NESTING + 1];
} Builder;

static int current_line(const Builder *builder) {
    return (int)XML_GetCurrentLineNumber(builder->parser);
}

/* expat may call a few more handlers after it is stopped, so each one asks first. */
static bool may_add(Builder *builder, size_t text_size) {
    if (builder->status != OK)
        return false;
    builder->status =
        document_count(builder->document, current_line(builder), builder->depth, text_size);
    if (builder->status != OK)
        XML_StopParser(builder->parser, XML_FALSE);
    return builder->status == OK;
}

static void on_start(void *data, const char *name, const char **attributes) {
    Builder *builder = data;
    size_t size = strlen(name);
    for (const char **text = attributes; *text; text++)
        size += strlen(*text);
    builder->document->node_count++;
    if (!may_add(builder, size))
        return;
    Node *node = &builder->document->root;
    if (builder->depth > 0)
        node = node_add(builder->open[builder->depth - 1].node, name, 0);
    else
        node->name = slice_copy(slice_of(name));
    node->line = node->text_line = current_line(builder);
    for (; *attributes; attributes += 2)
        node_set_attribute(node, attributes[0], attributes[1]);
    builder->open[builder->depth].node = node;
    builder->open[builder->depth++].text.size = 0;
}

static void on_end(void *data, __attribute__((unused)) const char *name) {
    Builder *builder = data;
    if (builder->status != OK)
        return;
    Buffer *text = &builder->open[--builder->depth].text;
    if (text->size)
        builder->open[builder->depth].node->text = slice_copy(buffer_slice(text));
}

static void on_text(void *data, const char *text, int size) {
    Builder *builder = data;
    if (builder->depth == 0 || !may_add(builder, (size_t)size))
        return;
    Buffer *so_far = &builder->open[builder->depth - 1].text;
    if (so_far->size == 0)
        builder->open[builder->depth - 1].node->text_line = current_line(builder);
    buffer_append(so_far, text, (size_t)size);
}

/* Without these two, expat drops such a reference and says nothing. */
static void refuse_entity(Builder *builder, const char *name) {
    if (builder->status == OK)
        builder->status = FAIL_AT(builder->document, current_line(builder),
                                  "external entities are not read: %.200s", name);
    XML_StopParser(builder->parser, XML_FALSE);
}

static void on_skipped_entity(void *data, const char *name, __attribute__((unused)) int kind) {
    refuse_entity(data, name);
}

static int on_external_entity(XML_Parser parser, __attribute__((unused)) const char *context,
                              __attribute__((unused)) const char *base, const char *system_id,
                              __attribute__((unused)) const char *public_id) {
    refuse_entity(XML_GetUserData(parser), system_id);
    return XML_STATUS_ERROR;
}

/* One-byte encodings that expat lacks and ClickHouse reads, such as windows-1251. */
static int on_encoding(__attribute__((unused)) void *data, const char *name, XML_Encoding *info) {
    iconv_t converter = iconv_open("UTF-32LE", name);
    if ((intptr_t)converter == -1)
        return XML_STATUS_ERROR;
    for (int i = 0; i < 256; i++) {
        char byte = (char)i;
        char *in = &byte;
        char *out = (char *)&info->map[i];
        size_t in_left = 1;
        size_t out_left = sizeof info->map[i];
        iconv(converter, &in, &in_left, &out, &out_left);
        iconv(converter, NULL, NULL, &out, &out_left);
        if (out_left)
            info->map[i] = -1;
    }
    iconv_close(converter);
    return XML_STATUS_OK;
}

static const char *advice(enum XML_Error code) {
    switch (code) {
    case XML_ERROR_INVALID_TOKEN:
        return "; write & as &amp; and < as &lt;, or use CDATA, and save the file as UTF-8 unless "
               "it declares another encoding";
    case XML_ERROR_MISPLACED_XML_PI:
        return "; remove what stands before <?xml";
    default:
        return "";
    }
}

Status xml_parse(Slice bytes, Document *document) {
    Builder builder = {.parser = XML_ParserCreate(NULL), .document = document};
    XML_Parser parser = builder.parser;
    if (!parser)
        return FAIL_AT(document, 1, "out of memory");
    XML_SetUserData(parser, &builder);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetSkippedEntityHandler(parser, on_skipped_entity);
    XML_SetExternalEntityRefHandler(parser, on_external_entity);
    XML_SetUnknownEncodingHandler(parser, on_encoding, NULL);
    if (!XML_Parse(parser, (const char *)bytes.data, (int)bytes.size, XML_TRUE) &&
        builder.status == OK) {
        enum XML_Error code = XML_GetErrorCode(parser);
        builder.status = FAIL_AT(document, current_line(&builder), "invalid XML: %s%s",
                                 XML_ErrorString(code), advice(code));
    }
    for (size_t i = 0; i < COUNT_OF(builder.open); i++)
        buffer_free(&builder.open[i].text);
    XML_ParserFree(parser);
    return builder.status;
}
