/* The objects of `re`: those that a function's globals hold, and CPython's engine. */
#include "chudf/kernel/host.h"

#include "chudf/kernel/notes.h"
#include "chudf/kernel/pattern_engines.h"
#include "chudf/runtime/calls.h"

static bool is_of_re(PyObject *value, const char *class_name) {
    OWNED class = python_import("re", class_name);
    return (PyObject *)Py_TYPE(value) == class;
}

bool sre_is_pattern(Object object) {
    static PyObject *class;
    class = class ? class : python_import("re", "Pattern");
    require_success(class);
    return (PyObject *)Py_TYPE((PyObject *)object) == class;
}

static PyObject *new_source(const Pattern *pattern) {
    const char *data = (const char *)pattern->written.data;
    return pattern->is_bytes ? PyBytes_FromStringAndSize(data, pattern->written.size)
                             : PyUnicode_DecodeUTF8(data, pattern->written.size, NULL);
}

static bool is_written(PyObject *source, const Pattern *pattern) {
    OWNED expected = new_source(pattern);
    return expected && Py_TYPE(source) == Py_TYPE(expected) &&
           PyObject_RichCompareBool(source, expected, Py_EQ) == 1;
}

Pattern *rt_re_find(Object object, Pattern *const *known) {
    if (!sre_is_pattern(object))
        return NULL;
    OWNED source = PyObject_GetAttrString(object, "pattern");
    OWNED flags = source ? PyObject_GetAttrString(object, "flags") : NULL;
    for (; flags && *known; known++) {
        if (PyLong_AsLong(flags) == (*known)->flags && is_written(source, *known)) {
            (*known)->object = (*known)->object ? (*known)->object : Py_NewRef((PyObject *)object);
            return *known;
        }
    }
    return NULL;
}

int64_t rt_re_flags_in(Object object) {
    bool may_be = PyLong_Check((PyObject *)object) && !PyLong_CheckExact((PyObject *)object);
    int overflow;
    long flags =
        may_be && is_of_re(object, "RegexFlag") ? PyLong_AsLongAndOverflow(object, &overflow) : -1;
    return flags <= INT32_MAX ? flags : -1;
}

int64_t sre_number(Object object, const char *name) {
    OWNED number = PyObject_GetAttrString(object, name);
    return number ? PyLong_AsLongLong(number) : -1;
}

/* ANCHORINGS stands for finditer. */
static const char *const METHODS[] = {"search", "match", "fullmatch", "finditer"};

Anchoring rt_re_anchoring_of(Object method) {
    if (!PyCFunction_Check((PyObject *)method))
        return ANCHORINGS;
    Anchoring anchoring = ANYWHERE;
    const char *name = ((PyCFunctionObject *)method)->m_ml->ml_name;
    while (anchoring < ANCHORINGS && strcmp(name, METHODS[anchoring]) != 0)
        anchoring++;
    return anchoring;
}

Object rt_re_receiver_of(Object method) { return PyCFunction_GET_SELF((PyObject *)method); }

static COLD PyObject *compile(const Pattern *pattern) {
    OWNED function = python_import("re", "compile");
    OWNED source = function ? new_source(pattern) : NULL;
    OWNED object = source ? PyObject_CallFunction(function, "OL", source, pattern->flags) : NULL;
    return object && is_of_re(object, "Pattern") && sre_number(object, "groups") == pattern->groups
               ? Py_NewRef(object)
               : NULL;
}

static PyObject *object_of(Pattern *pattern) {
    pattern->object = pattern->object ? pattern->object : compile(pattern);
    require_success(pattern->object);
    return pattern->object;
}

/* Their text lies in the pattern's object. */
static COLD void find_names(Pattern *pattern) {
    OWNED index = PyObject_GetAttrString(object_of(pattern), "groupindex");
    OWNED items = index ? PyMapping_Items(index) : NULL;
    Str *names = items ? calloc(pattern->groups + 1, sizeof(Str)) : NULL;
    for (Py_ssize_t i = 0; names && i < PyList_GET_SIZE(items); i++) {
        PyObject **pair = PySequence_Fast_ITEMS(PyList_GET_ITEM(items, i));
        Py_ssize_t size = 0;
        const char *data = PyUnicode_AsUTF8AndSize(pair[0], &size);
        size_t number = PyLong_AsSize_t(pair[1]);
        if (!data || number > pattern->groups) {
            free(names);
            return;
        }
        names[number] =
            (Str){(const uint8_t *)data, (uint32_t)size, (uint32_t)PyUnicode_GET_LENGTH(pair[0])};
    }
    pattern->names = names;
}

Str rt_re_name(Pattern *pattern, int64_t group) {
    if (UNLIKELY(!pattern->names)) {
        find_names(pattern);
        require_success(pattern->names);
    }
    return pattern->names[group].size ? pattern->names[group] : rt_bytes((const uint8_t *)"", 0);
}

int64_t rt_re_number(Pattern *pattern, Str name) {
    for (int64_t group = 1; name.size && group <= pattern->groups; group++) {
        if (rt_str_equal(rt_re_name(pattern, group), name))
            return group;
    }
    return -1;
}

/* Of the longest text that was searched and that ends at one address. */
typedef struct Boxed {
    Str text;
    PyObject *object;
} Boxed;

/* A tokenizer searches one text, or what is left of it, many times. */
static const Boxed *boxed(Str text, bool is_bytes) {
    Note *note = note_of(NOTE_OBJECT, text.data + text.size, is_bytes);
    Boxed *whole = note->pointer;
    if (!whole || whole->text.size < text.size) {
        whole = note->pointer = rt_allocate(sizeof(Boxed));
        *whole = (Boxed){text, is_bytes ? rt_box_bytes(text) : rt_box_str(text)};
        arena_keep(whole->object, text.size);
    }
    return whole;
}

static Object box(Str text, bool is_bytes) {
    if (text.size < LONG_TEXT)
        return is_bytes ? rt_box_bytes(text) : rt_box_str(text);
    const Boxed *whole = boxed(text, is_bytes);
    if (whole->text.size == text.size)
        return whole->object;
    return host_hold(
        PySequence_GetSlice(whole->object, whole->text.length - text.length, whole->text.length));
}

static PyObject *call(const Scanner *scanner, Anchoring how) {
    Pattern *pattern = scanner->pattern;
    Str text = scanner->subject.text;
    int64_t start = scanner->start, stop = scanner->window.stop;
    static PyObject *names[COUNT_OF(METHODS)];
    names[how] = names[how] ? names[how] : PyUnicode_InternFromString(METHODS[how]);
    require_success(names[how]);
    Object arguments[4] = {object_of(pattern), box(text, pattern->is_bytes)};
    size_t count = 2;
    if (start > 0 || stop < text.length)
        arguments[count++] = rt_box_int(start);
    if (stop < text.length)
        arguments[count++] = rt_box_int(stop);
    return rt_call_method(names[how], count, arguments);
}

static int32_t last_group_of(PyObject *found) {
    static PyObject *name;
    name = name ? name : PyUnicode_InternFromString("lastindex");
    OWNED number = name ? PyObject_GetAttr(found, name) : NULL;
    return !number ? -1 : number == Py_None ? 0 : (int32_t)PyLong_AsLong(number);
}

static bool read_spans(Match *match, PyObject *found) {
    const Pattern *pattern = match->pattern;
    match->last_group = pattern->groups ? last_group_of(found) : 0;
    const Py_ssize_t *marks = match_marks(found, pattern->groups);
    for (size_t i = 0; marks && i <= pattern->groups; i++) {
        match->spans[i][0] = (int32_t)marks[2 * i];
        match->spans[i][1] = (int32_t)marks[2 * i + 1];
        /* Some versions of `re` give a group that ends before it starts. */
        if (marks[2 * i] > marks[2 * i + 1])
            return false;
    }
    return marks && match->last_group >= 0;
}

const Match *sre_search(const Scanner *scanner, Anchoring anchoring) {
    PyObject *found = call(scanner, anchoring);
    Match *match = found == Py_None ? NULL : match_new(scanner, anchoring);
    require_success(!match || read_spans(match, found));
    rt_release_objects();
    return match;
}

Object sre_iterator(const Scanner *scanner) { return call(scanner, ANCHORINGS); }

void sre_keep(const Scanner *scanner) {
    enum { ITS_OWN_SIZE = 512 };
    Str text = scanner->subject.text;
    bool is_counted =
        text.size >= LONG_TEXT && boxed(text, scanner->pattern->is_bytes)->text.size == text.size;
    arena_keep(scanner->iterator, ITS_OWN_SIZE + (is_counted ? 0 : text.size));
}

const Match *sre_next(const Scanner *scanner) {
    Match *match = match_new(scanner, ANYWHERE);
    PyObject *found = PyIter_Next(scanner->iterator);
    bool is_found = found != NULL;
    bool is_sound = is_found ? read_spans(match, found) : !PyErr_Occurred();
    Py_XDECREF(found);
    if (!is_sound)
        host_hold(NULL);
    return is_found ? match : NULL;
}
