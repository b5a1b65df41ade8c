#include "chudf/format/names.h"

#include "chudf/base/bytes.h"
#include "chudf/base/utf8.h"

#include <locale.h>
#include <wctype.h>

/* The key has three bytes for each character. */
static Slice fold(const char *name, Buffer *key) {
    enum { PAST_UNICODE = 0x110000 };
    static locale_t unicode;
    Slice text = slice_without(slice_trimmed(slice_of(name)), "\"'");
    key->size = 0;
    for (const uint8_t *at = text.data; at < slice_end(text);) {
        int32_t code = utf8_take(&at, slice_end(text));
        if (code == UTF8_INVALID)
            code = PAST_UNICODE + at[-1];
        else if (code >= 'A' && code <= 'Z')
            code += 'a' - 'A';
        else if (code >= 0x80 && (unicode || (unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL))))
            code = (int32_t)towlower_l(towupper_l((wint_t)code, unicode), unicode);
        buffer_put_integer(key, (uint64_t)code, 3);
    }
    return buffer_slice(key);
}

static Field repeated;

static void add(Table *table, Slice key, Field *field) {
    table_put(table, key, table_get(table, key) ? &repeated : field);
}

NameIndex name_index_of(const FieldList *names) {
    NameIndex index = {.names = names};
    Buffer key = {0};
    for (size_t i = 0; i < names->count; i++) {
        add(&index.exact, slice_of(names->items[i].name), &names->items[i]);
        add(&index.folded, fold(names->items[i].name, &key), &names->items[i]);
    }
    buffer_free(&key);
    return index;
}

void name_index_free(NameIndex *index) {
    table_free(&index->exact, NULL);
    table_free(&index->folded, NULL);
}

static size_t place_of(const NameIndex *index, const Field *field) {
    return !field               ? NAME_ABSENT
           : field == &repeated ? NAME_REPEATED
                                : (size_t)(field - index->names->items);
}

size_t name_find(const NameIndex *index, const char *name) {
    return place_of(index, table_get(&index->exact, slice_of(name)));
}

size_t name_find_folded(const NameIndex *index, const char *name) {
    Buffer key = {0};
    size_t place = place_of(index, table_get(&index->folded, fold(name, &key)));
    buffer_free(&key);
    return place;
}

size_t name_match(const NameIndex *ours, const NameIndex *theirs, const char *name) {
    if (name_find(ours, name) == NAME_REPEATED)
        return NAME_REPEATED;
    size_t place = name_find(theirs, name);
    return place == NAME_ABSENT && name_find_folded(ours, name) != NAME_REPEATED
               ? name_find_folded(theirs, name)
               : place;
}

void error_append_names(const FieldList *names) {
    enum { LONGEST = 200 };
    Buffer list = {0};
    for (size_t i = 0; i < names->count && list.size < LONGEST; i++)
        buffer_printf(&list, "%s%.*s", i ? ", " : "", LONGEST, names->items[i].name);
    error_append("%.*s", LONGEST, buffer_text(&list));
    buffer_free(&list);
}
