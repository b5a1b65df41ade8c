/* The objects of `re`: those that a function's globals hold, and CPython's engine. */
#include "chudf/kernel/host.h"

#include "chudf/kernel/notes.h"
#include "chudf/kernel/pattern_engines.h"
#include "chudf/runtime/calls.h"

static bool is_of_re(PyObject *value, const char *class_name) {
    OWNED class = python_import("re", class_name);
    return (PyObject *)Py_TYPE(value) == class;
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
    if (!is_of_re(object, "Pattern"))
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

bool rt_re_is_flag(Object object, int64_t flags) {
    return is_of_re(object, "RegexFlag") && PyLong_AsLong(object) == flags;
}

static int64_t number_in(PyObject *object, const char *name) {
    OWNED number = PyObject_GetAttrString(object, name);
    return number ? PyLong_AsLongLong(number) : -1;
}

Pattern *rt_re_of_object(Object object) {
    rt_require(is_of_re(object, "Pattern"));
    arena_keep(object, 0);
    PyObject *source = PyObject_GetAttrString(object, "pattern");
    Py_XDECREF(source); /* The pattern holds it. */
    int64_t flags = number_in(object, "flags"), groups = number_in(object, "groups");
    rt_require(source && flags >= 0 && groups >= 0);
    bool is_bytes = PyBytes_CheckExact(source);
    rt_require(is_bytes || PyUnicode_CheckExact(source));
    Str written = is_bytes ? rt_unbox_bytes(source) : rt_unbox_str(source);
    Pattern *pattern = rt_allocate(sizeof(Pattern));
    *pattern = (Pattern){.written = written,
                         .flags = flags,
                         .is_bytes = is_bytes,
                         .groups = (uint32_t)groups,
                         .object = object};
    return pattern;
}

static COLD PyObject *compile(const Pattern *pattern) {
    OWNED function = python_import("re", "compile");
    OWNED source = function ? new_source(pattern) : NULL;
    OWNED object = source ? PyObject_CallFunction(function, "OL", source, pattern->flags) : NULL;
    return object && is_of_re(object, "Pattern") && number_in(object, "groups") == pattern->groups
               ? Py_NewRef(object)
               : NULL;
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

/* ANCHORINGS stands for finditer. */
static PyObject *call(Pattern *pattern, Anchoring how, Str text, int64_t start, int64_t stop) {
    static const char *const METHODS[] = {"search", "match", "fullmatch", "finditer"};
    static PyObject *names[COUNT_OF(METHODS)];
    names[how] = names[how] ? names[how] : PyUnicode_InternFromString(METHODS[how]);
    pattern->object = pattern->object ? pattern->object : compile(pattern);
    if (!names[how] || !pattern->object)
        host_hold(NULL);
    Object arguments[4] = {pattern->object, box(text, pattern->is_bytes)};
    size_t count = 2;
    if (start > 0 || stop < text.length)
        arguments[count++] = rt_box_int(start);
    if (stop < text.length)
        arguments[count++] = rt_box_int(stop);
    return rt_call_method(names[how], count, arguments);
}

static bool read_spans(Match *match, const Pattern *pattern, PyObject *found) {
    const Py_ssize_t *marks = match_marks(found, pattern->groups);
    for (size_t i = 0; marks && i <= pattern->groups; i++) {
        match->spans[i][0] = (int32_t)marks[2 * i];
        match->spans[i][1] = (int32_t)marks[2 * i + 1];
        /* Some versions of `re` give a group that ends before it starts. */
        if (marks[2 * i] > marks[2 * i + 1])
            return false;
    }
    return marks != NULL;
}

const Match *sre_search(Pattern *pattern, Anchoring anchoring, const Subject *subject,
                        int64_t start, int64_t stop) {
    PyObject *found = call(pattern, anchoring, subject->text, start, stop);
    Match *match = found == Py_None ? NULL : match_new(pattern, subject);
    rt_require(!match || read_spans(match, pattern, found));
    rt_release_objects();
    return match;
}

Object sre_iterator(const Scanner *scanner) {
    return call(scanner->pattern, ANCHORINGS, scanner->subject.text, scanner->start, scanner->stop);
}

void sre_keep(const Scanner *scanner) {
    enum { ITS_OWN_SIZE = 512 };
    Str text = scanner->subject.text;
    bool is_counted =
        text.size >= LONG_TEXT && boxed(text, scanner->pattern->is_bytes)->text.size == text.size;
    arena_keep(scanner->iterator, ITS_OWN_SIZE + (is_counted ? 0 : text.size));
}

const Match *sre_next(const Scanner *scanner) {
    Match *match = match_new(scanner->pattern, &scanner->subject);
    PyObject *found = PyIter_Next(scanner->iterator);
    bool is_found = found != NULL;
    bool is_sound = is_found ? read_spans(match, scanner->pattern, found) : !PyErr_Occurred();
    Py_XDECREF(found);
    if (!is_sound)
        host_hold(NULL);
    return is_found ? match : NULL;
}
