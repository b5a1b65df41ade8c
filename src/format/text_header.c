/* What the lines of names and of types, or the keys of a row, say about the fields. */
#include "chudf/base/memory.h"
#include "chudf/format/names.h"
#include "chudf/format/text_input.h"
#include "chudf/types/parse.h"

#include <stdio.h>
#include <stdlib.h>

FieldList text_line_as_names(const TextInput *text, size_t longest) {
    KEEP_ERROR;
    FieldList names = {0};
    Buffer unescaped = {0};
    for (size_t i = 0; i < text_field_count(text); i++) {
        const TextField *field = text_field(text, i);
        Slice name = field->key.data ? field->key : field->text;
        name.size = name.size < longest ? name.size : longest;
        unescaped.size = 0;
        if (text->syntax->unescape && text->syntax->unescape(name, &unescaped) == OK)
            name = buffer_slice(&unescaped);
        field_list_add(&names, slice_copy(name), NULL);
    }
    buffer_free(&unescaped);
    return names;
}

bool text_line_has_names(const TextInput *text) {
    enum { LONGEST_NAME = 1024 };
    FieldList fields = text_line_as_names(text, LONGEST_NAME);
    NameIndex index = name_index_of(&fields);
    bool has_all = true;
    for (size_t i = 0; has_all && i < text->declared.count; i++)
        has_all = name_find_folded(&index, text->declared.items[i].name) != NAME_ABSENT;
    name_index_free(&index);
    field_list_free(&fields);
    return has_all;
}

/* ClickHouse calls arguments without a name c1, c2 and so on. */
static size_t find_numbered(const NameIndex *theirs, size_t index) {
    char name[32];
    snprintf(name, sizeof name, "c%zu", index + 1);
    return name_find_folded(theirs, name);
}

/* executable() keeps a query's names, so those go by position, unless one of ours is misplaced. */
static bool goes_by_position(TextInput *text, const NameIndex *ours, const NameIndex *theirs) {
    if (ours->names->count != theirs->names->count)
        return false;
    bool needs_trust = false;
    for (size_t i = 0; i < ours->names->count; i++) {
        const char *name = theirs->names->items[i].name;
        size_t place = name_find_folded(ours, name);
        if (place == i || strcmp(name, ours->names->items[i].name) == 0)
            continue;
        if (place != NAME_ABSENT)
            return false;
        needs_trust |= find_numbered(theirs, i) != i;
    }
    return !needs_trust || text_is_from_clickhouse(text);
}

static Status find_places(TextInput *text, const FieldList *wanted, size_t *places) {
    NameIndex ours = name_index_of(wanted), theirs = name_index_of(&text->names);
    bool is_by_name = true;
    for (size_t i = 0; i < wanted->count; i++) {
        places[i] = name_match(&ours, &theirs, wanted->items[i].name);
        is_by_name &= places[i] < text->names.count;
    }
    bool is_found = is_by_name || goes_by_position(text, &ours, &theirs);
    for (size_t i = 0; !is_by_name && i < wanted->count; i++)
        places[i] = i;
    name_index_free(&ours);
    name_index_free(&theirs);
    if (is_found)
        return OK;
    error_set("it names ");
    error_append_names(&text->names);
    error_append(", but the function takes ");
    error_append_names(wanted);
    return FAIL_INPUT;
}

/* Engines up to 26.5 name a Tuple once in CSV, though it takes several fields. */
static Status name_each_element(TextInput *text, size_t *places) {
    FieldList arguments = {(Field *)text->input->declared, text->input->count};
    TRY(find_places(text, &arguments, places));
    for (size_t i = 0; i < arguments.count; i++) {
        Field *named = &text->names.items[places[i]];
        free((void *)named->name);
        *named = (Field){text_copy(arguments.items[i].name), arguments.items[i].type};
    }
    FieldList whole = text->names;
    text->names = (FieldList){0};
    for (size_t i = 0; i < whole.count; i++)
        text_add_columns(text->syntax, text_copy(whole.items[i].name), whole.items[i].type,
                         &text->names);
    field_list_free(&whole);
    return OK;
}

static Status place_columns(TextInput *text, size_t *places) {
    FieldList *names = &text->names;
    size_t count = text->declared.count;
    if (names->count == text->input->count && names->count != count)
        TRY(name_each_element(text, places));
    while (names->count > count && !*names->items[names->count - 1].name)
        free((void *)names->items[--names->count].name);
    TRY(find_places(text, &text->declared, places));
    for (size_t i = 0; i < count; i++)
        text->columns[i].place = places[i];
    return OK;
}

static Status read_names(TextInput *text) {
    field_list_free(&text->names);
    text->names = text_line_as_names(text, SIZE_MAX);
    text->has_checked_row = text->is_plain = false;
    size_t *places = NEW(size_t, text->declared.count);
    Status status = place_columns(text, places);
    free(places);
    if (status == OK || text_is_from_clickhouse(text) || !text_line_fits(text))
        return status;
    if (!text->are_all_text)
        return FAIL(FAIL_INPUT, "the first line holds values, not names; use the format %s",
                    text->syntax->name);
    error_append("; if the first line is a row, use the format %s", text->syntax->name);
    return status;
}

/* A type with the bytes of `declared`, and the time zones in which `sent` was written. */
static Status in_zones_of(const Type *sent, const Type *declared, const Type **type) {
    sent = type_without_null(sent);
    *type = declared = type_without_dictionary(declared);
    TypeKind kind = declared->kind;
    if (kind == TYPE_DATETIME && sent->kind == kind) {
        Slice zone = slice_of(sent->zone ? sent->zone : "");
        return declared->width == 8 ? type_datetime64((uint64_t)declared->scale, zone, type)
                                    : type_datetime(zone, type);
    }
    if (kind == TYPE_NULLABLE) {
        TRY(in_zones_of(sent, type_child(declared, 0), type));
        return type_nullable(*type, type);
    }
    if ((kind != TYPE_ARRAY && kind != TYPE_MAP && kind != TYPE_TUPLE) ||
        sent->child_count != declared->child_count)
        return OK;
    FieldList parts = {NEW(Field, declared->child_count), declared->child_count};
    Status status = OK;
    bool differs = false;
    for (size_t i = 0; status == OK && i < parts.count; i++) {
        parts.items[i].name = declared->children[i].name;
        status = in_zones_of(type_child(sent, i), type_child(declared, i), &parts.items[i].type);
        differs |= parts.items[i].type != type_child(declared, i);
    }
    if (status == OK && differs)
        status = kind == TYPE_TUPLE ? type_tuple(&parts, type)
                 : kind == TYPE_MAP ? type_map(parts.items[0].type, parts.items[1].type, type)
                                    : type_array(parts.items[0].type, type);
    free(parts.items);
    return status;
}

static Status use_types(TextInput *text, const FieldList *names, FieldList *sent) {
    for (size_t i = 0; i < names->count; i++) {
        const Type *type;
        if (!*names->items[i].name)
            continue;
        if (type_parse(slice_of(names->items[i].name), &type) != OK)
            return FAIL(FAIL_INPUT, "its second line must name the types: %s", error_text());
        text_add_columns(text->syntax, text_copy(""), type, sent);
    }
    if (!sent->items || sent->count != text->names.count)
        return FAIL(FAIL_INPUT, "it has %zu names, but %zu types", text->names.count, sent->count);
    for (size_t i = 0; i < text->declared.count; i++) {
        TextColumn *column = &text->columns[i];
        TRY(in_zones_of(sent->items[column->place].type, text->declared.items[i].type,
                        &column->type));
    }
    return OK;
}

static Status read_types(TextInput *text) {
    FieldList names = text_line_as_names(text, SIZE_MAX), sent = {0};
    Status status = use_types(text, &names, &sent);
    field_list_free(&names);
    field_list_free(&sent);
    return status;
}

Status text_read_header(TextInput *text, Slice line) {
    if ((text->header_lines_read ? read_types(text) : read_names(text)) == OK) {
        text->header_lines_read++;
        return OK;
    }
    error_prepend("the header: ");
    if (text->syntax->advise)
        text->syntax->advise(text, line);
    return FAIL_INPUT;
}

/* The first row that has keys settles which of them is which column. */
static void choose_keys(TextInput *text) {
    FieldList keys = text_line_as_names(text, SIZE_MAX);
    NameIndex ours = name_index_of(&text->declared), theirs = name_index_of(&keys);
    bool is_renamed = keys.count == text->declared.count;
    for (size_t i = 0; i < text->declared.count; i++) {
        size_t place = name_match(&ours, &theirs, text->declared.items[i].name);
        if (place == NAME_ABSENT && (place = find_numbered(&theirs, i)) < keys.count &&
            name_find_folded(&ours, keys.items[place].name) != NAME_ABSENT)
            place = NAME_ABSENT;
        text->columns[i].place = place;
        is_renamed &= place == NAME_ABSENT;
    }
    is_renamed = is_renamed && text_is_from_clickhouse(text);
    for (size_t i = 0; i < text->declared.count; i++) {
        TextColumn *column = &text->columns[i];
        size_t place = is_renamed ? i : column->place;
        const char *key = (place < keys.count ? keys.items[place] : text->declared.items[i]).name;
        field_list_add(&text->names, text_copy(key), NULL);
        table_put(&text->by_key, slice_of(key), column);
        put_json_key(&column->key, slice_of(key));
    }
    name_index_free(&ours);
    name_index_free(&theirs);
    field_list_free(&keys);
}

static COLD Status fail_with_keys(const TextInput *text) {
    FieldList keys = text_line_as_names(text, SIZE_MAX);
    error_append_names(&keys);
    error_append("%s", keys.count ? "" : "none");
    field_list_free(&keys);
    return FAIL_INPUT;
}

Status text_place_keys(TextInput *text) {
    if (text->names.count == 0 && text_field_count(text) > 0)
        choose_keys(text);
    for (size_t i = 0; i < text->declared.count; i++)
        text->columns[i].place = NAME_ABSENT;
    bool has_unknown_key = false;
    for (size_t i = 0; i < text_field_count(text); i++) {
        TextColumn *column = table_get(&text->by_key, text_field(text, i)->key);
        has_unknown_key |= !column;
        if (column && column->place != NAME_ABSENT) {
            error_set("a key appears twice among ");
            return fail_with_keys(text);
        }
        if (column)
            column->place = i;
    }
    for (size_t i = 0; i < text->declared.count; i++) {
        const TextColumn *column = &text->columns[i];
        /* Beside an unknown key, a missing one is more likely misspelled than NULL. */
        if (column->place == NAME_ABSENT && (has_unknown_key || !type_holds_null(column->type))) {
            error_set("the key %s is missing; the row has ",
                      (text->names.count ? text->names : text->declared).items[i].name);
            return fail_with_keys(text);
        }
    }
    return OK;
}
