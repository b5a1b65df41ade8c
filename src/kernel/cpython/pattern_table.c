/* The patterns that rows build, or find among CPython's objects. */
#include "chudf/kernel/host.h"

#include "chudf/kernel/caches.h"
#include "chudf/kernel/outside.h"
#include "chudf/kernel/pattern_engines.h"
#include "chudf/runtime/calls.h"

static const char HELPER[] = "chudf._regex.at_run_time";

enum {
    /* A pattern weighs this and the size of its text. A table that is too heavy is emptied. */
    LEAST_WEIGHT = 256,
    MOST_WEIGHT = 1 << 20,
    /* Translating costs about as much as PCRE2 saves in this many short searches. */
    LEAST_WAIT = 2000,
    WAIT_PER_BYTE = 20,
};

typedef struct Entry {
    Pattern pattern;
    int64_t given_flags;
    struct Entry *next;    /* With the same text. */
    PyObject *translation; /* It holds the bytes of `pattern.translation`. */
} Entry;

typedef struct Table {
    Memo entries;
    size_t weight;
} Table;

static void free_entry(PyObject *capsule) {
    Entry *entry = PyCapsule_GetPointer(capsule, NULL);
    for (Anchoring anchoring = ANYWHERE; anchoring < ANCHORINGS; anchoring++)
        pcre_free(&entry->pattern.codes[anchoring]);
    free(entry->pattern.letters);
    free(entry->pattern.names);
    Py_XDECREF((PyObject *)entry->pattern.object);
    Py_XDECREF(entry->translation);
    free(entry);
}

/* False for a subclass of str, or a lone surrogate. The text lies in the object. */
static bool describe(Pattern *pattern, PyObject *object) {
    OWNED source = PyObject_GetAttrString(object, "pattern");
    Str written = {0};
    if (source && PyBytes_CheckExact(source)) {
        written = rt_bytes((uint8_t *)PyBytes_AS_STRING(source), (size_t)PyBytes_GET_SIZE(source));
    } else if (source && PyUnicode_CheckExact(source)) {
        Py_ssize_t size = 0;
        written.data = (const uint8_t *)PyUnicode_AsUTF8AndSize(source, &size);
        written.size = (uint32_t)size;
        written.length = (uint32_t)PyUnicode_GET_LENGTH(source);
    }
    PyErr_Clear();
    if (!written.data)
        return false;
    rt_re_describe(pattern, written, sre_number(object, "flags"), PyBytes_CheckExact(source),
                   sre_number(object, "groups"));
    pattern->object = Py_NewRef(object);
    pattern->wait = LEAST_WAIT + WAIT_PER_BYTE * (int64_t)written.size;
    return !PyErr_Occurred();
}

static COLD Entry *add(Table *table, Str key, PyObject *object) {
    Entry *entry = calloc(1, sizeof(Entry));
    rt_require(entry);
    PyObject *owner = entry->pattern.owner = host_hold(PyCapsule_New(entry, NULL, free_entry));
    if (!describe(&entry->pattern, object)) {
        require_success(!PyErr_Occurred());
        return NULL;
    }
    bool is_full = table->weight > MOST_WEIGHT;
    /* Adding to a memo releases the objects that are held. */
    rt_hold_object(owner);
    rt_memo_make_room(&table->entries, is_full ? 0 : INT64_MAX);
    table->weight = (is_full ? 0 : table->weight) + LEAST_WEIGHT + entry->pattern.written.size;
    rt_memo_hold(&table->entries, owner);
    Entry **first = (Entry **)rt_memo_find(&table->entries, key);
    entry->next = first ? *first : NULL;
    *(first ? first : (Entry **)rt_memo_add(&table->entries, key, sizeof(Entry *))) = entry;
    rt_release_objects();
    return entry;
}

/* A copy of a global may outlast the table. */
static Pattern *handed_out(Entry *entry) {
    if (entry && UNLIKELY(host.keeping))
        rt_hold_object(entry->pattern.owner);
    return entry ? &entry->pattern : NULL;
}

Pattern *rt_re_compile(Str source, bool is_bytes, int64_t flags) {
    static Table table;
    Entry **first = (Entry **)rt_memo_find(&table.entries, source), *entry = first ? *first : NULL;
    while (entry && (entry->given_flags != flags || entry->pattern.is_bytes != is_bytes))
        entry = entry->next;
    if (UNLIKELY(!entry)) {
        Object text = is_bytes ? rt_box_bytes(source) : rt_box_str(source);
        entry =
            add(&table, source, host_hold(python_call(HELPER, "compiled", "(OL)", text, flags)));
        rt_require(entry);
        entry->given_flags = flags;
    }
    return handed_out(entry);
}

Pattern *rt_re_of_object(Object object, bool is_bytes) {
    static Table table;
    if (!object || !sre_is_pattern(object))
        return NULL;
    Str key = rt_bytes((const uint8_t *)&object, sizeof object);
    Entry **found = (Entry **)rt_memo_find(&table.entries, key);
    Entry *entry = LIKELY(found) ? *found : add(&table, key, object);
    return entry && entry->pattern.is_bytes == is_bytes ? handed_out(entry) : NULL;
}

void rt_re_translate(Pattern *pattern) {
    Entry *entry = (Entry *)pattern;
    pattern->wait = 0;
    if (entry->translation)
        return;
    entry->translation = python_call(HELPER, "translation", "(O)", pattern->object);
    require_success(entry->translation);
    if (entry->translation == Py_None)
        return;
    PyObject **parts = PySequence_Fast_ITEMS(entry->translation);
    rt_re_set_translation(pattern, PyBytes_AS_STRING(parts[0]), PyBytes_AS_STRING(parts[1]),
                          PyBytes_GET_SIZE(parts[1]) / (Py_ssize_t)sizeof(uint32_t),
                          parts[2] == Py_True,
                          PyBytes_GET_SIZE(parts[3]) ? PyBytes_AS_STRING(parts[3]) : NULL);
}
