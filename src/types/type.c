#include "chudf/types/type.h"

#include "chudf/base/limits.h"
#include "chudf/base/memory.h"
#include "chudf/base/numeral.h"
#include "chudf/base/table.h"

#include <stdlib.h>

static Table interned;

bool type_holds_null(const Type *type) {
    TypeKind kind = type_without_dictionary(type)->kind;
    return kind == TYPE_NULLABLE || kind == TYPE_VARIANT || kind == TYPE_DYNAMIC;
}

bool type_fits_in_nullable(const Type *type) {
    return !type_holds_null(type) && type->kind != TYPE_LOW_CARDINALITY &&
           type->kind != TYPE_ARRAY && type->kind != TYPE_MAP;
}

static int compare_number_to_label(const void *number, const void *label) {
    int64_t wanted = *(const int64_t *)number;
    int found = ((const EnumLabel *)label)->number;
    return (wanted > found) - (wanted < found);
}

long type_find_label(const Type *type, int64_t number) {
    const EnumLabel *label =
        bsearch(&number, type->labels, type->label_count, sizeof *label, compare_number_to_label);
    return label ? label - type->labels : -1;
}

static int compare_label_texts(const void *a, const void *b) {
    return slice_compare(((const EnumLabel *)a)->text, ((const EnumLabel *)b)->text);
}

const EnumLabel *type_find_label_by_text(const Type *type, Slice text) {
    return bsearch(&(EnumLabel){.text = text}, type->labels_by_text, type->label_count,
                   sizeof(EnumLabel), compare_label_texts);
}

const EnumLabel *type_find_label_by_digits(const Type *type, Slice digits) {
    bool is_negative = slice_starts_with(digits, slice_of("-"));
    uint64_t magnitude;
    if (!scan_uint64(digits.data + is_negative, slice_end(digits), &magnitude))
        return NULL;
    int64_t number = (int64_t)(is_negative ? -magnitude : magnitude);
    uint8_t text[NUMERAL_CAPACITY];
    long index = type_find_label(type, number);
    return index >= 0 && slice_equals(digits, slice_between(text, put_int64(text, number)))
               ? &type->labels[index]
               : NULL;
}

static int compare_path_to_field(const void *path, const void *field) {
    return slice_compare(*(const Slice *)path, slice_of(((const Field *)field)->name));
}

const Field *type_find_path(const Type *type, Slice path) {
    return bsearch(&path, type->children, type->child_count, sizeof(Field), compare_path_to_field);
}

static size_t smallest_value_size(const Type *type) {
    size_t size = 0;
    switch (type->kind) {
    case TYPE_NOTHING:
        return 0;
    case TYPE_LOW_CARDINALITY:
        return type_child(type, 0)->min_size;
    case TYPE_TUPLE:
        for (size_t i = 0; i < type->child_count; i++)
            size += type_child(type, i)->min_size;
        return size;
    default:
        return type->width ? type->width : 1;
    }
}

static Slice own_slice(Slice slice) { return (Slice){(uint8_t *)slice_copy(slice), slice.size}; }

static char *own_text(const char *text) { return text ? text_copy(text) : NULL; }

static Type *copy_type(const Type *draft) {
    Field *children = NEW(Field, draft->child_count);
    for (size_t i = 0; i < draft->child_count; i++)
        children[i] = (Field){own_text(draft->children[i].name), draft->children[i].type};
    EnumLabel *labels = NEW(EnumLabel, 2 * draft->label_count),
              *by_text = labels + draft->label_count;
    for (size_t i = 0; i < draft->label_count; i++)
        labels[i] = by_text[i] =
            (EnumLabel){own_slice(draft->labels[i].text), draft->labels[i].number};
    qsort(by_text, draft->label_count, sizeof *by_text, compare_label_texts);
    Type *type = NEW(Type, 1);
    *type = *draft;
    type->name = text_copy(draft->name);
    type->encoding = own_slice(draft->encoding);
    type->zone = own_text(draft->zone);
    type->children = children;
    type->labels = labels;
    type->labels_by_text = by_text;
    return type;
}

static void free_type(void *pointer) {
    Type *type = pointer;
    for (size_t i = 0; i < type->child_count; i++)
        free((void *)type->children[i].name);
    for (size_t i = 0; i < type->label_count; i++)
        free((void *)type->labels[i].text.data);
    free((void *)type->children);
    free((void *)type->labels);
    free((void *)type->name);
    free((void *)type->encoding.data);
    free((void *)type->zone);
    free(type);
}

const Type *type_find_interned(Slice name) { return table_get(&interned, name); }

Status type_intern(const Type *draft, const Type **type) {
    *type = type_find_interned(slice_of(draft->name));
    if (*type)
        return OK;
    int depth = 0;
    for (size_t i = 0; i < draft->child_count; i++)
        if (type_child(draft, i)->depth >= depth)
            depth = type_child(draft, i)->depth + 1;
    if (depth > MAX_NESTING)
        return FAIL(FAIL_USAGE, "the type's nesting is over the limit of %d", MAX_NESTING);
    Type *created = copy_type(draft);
    created->depth = depth;
    created->min_size = smallest_value_size(created);
    table_put(&interned, slice_of(created->name), created);
    *type = created;
    return OK;
}

void type_forget_all(void) { table_free(&interned, free_type); }
