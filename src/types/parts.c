/* The lists that parsers fill and constructors read. */
#include "chudf/base/memory.h"
#include "chudf/types/construct.h"

#include <stdlib.h>

/* A list doubles whenever its count reaches a power of two, so it need not store its capacity. */
static void *grown(void *items, size_t count, size_t item_size) {
    bool full = (count & (count - 1)) == 0;
    return full ? reallocate(items, (count ? count * 2 : 1) * item_size) : items;
}

void field_list_add(FieldList *list, char *name, const Type *type) {
    list->items = grown(list->items, list->count, sizeof(Field));
    list->items[list->count++] = (Field){name, type};
}

void field_list_free(FieldList *list) {
    for (size_t i = 0; i < list->count; i++)
        free((void *)list->items[i].name);
    free(list->items);
    *list = (FieldList){0};
}

void label_list_add(LabelList *list, Slice text, int number) {
    list->items = grown(list->items, list->count, sizeof(EnumLabel));
    list->items[list->count++] = (EnumLabel){{(uint8_t *)slice_copy(text), text.size}, number};
}

void label_list_free(LabelList *list) {
    for (size_t i = 0; i < list->count; i++)
        free((void *)list->items[i].text.data);
    free(list->items);
    *list = (LabelList){0};
}

void json_parts_free(JsonParts *parts) {
    field_list_free(&parts->paths);
    field_list_free(&parts->skipped_paths);
    field_list_free(&parts->skipped_patterns);
}

Status spelling_finish(Spelling *spelling, Type draft, const Type **type) {
    draft.name = buffer_text(&spelling->name);
    draft.encoding = buffer_slice(&spelling->encoding);
    Status status = type_intern(&draft, type);
    buffer_free(&spelling->name);
    buffer_free(&spelling->encoding);
    return status;
}
