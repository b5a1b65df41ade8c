/* Letters beyond ASCII. The tables are CPython's own, so they are always of its version. */
#include "chudf/runtime/python.h"

#include "chudf/kernel/objects.h"

static bool passes(Char c, CharTest test) {
    switch (test) {
    case IS_ALPHA:
        return Py_UNICODE_ISALPHA(c);
    case IS_DIGIT:
        return Py_UNICODE_ISDIGIT(c);
    case IS_DECIMAL:
        return Py_UNICODE_ISDECIMAL(c);
    case IS_NUMERIC:
        return Py_UNICODE_ISNUMERIC(c);
    case IS_ALNUM:
        return Py_UNICODE_ISALNUM(c);
    default:
        return Py_UNICODE_ISSPACE(c);
    }
}

bool rt_all_chars_are(Str text, CharTest test) {
    for (size_t offset = 0; offset < text.size;) {
        Char c = rt_char_at_offset(text, offset);
        if (!passes(c, test))
            return false;
        offset += (size_t)rt_char_size(c);
    }
    return text.size > 0;
}

bool rt_has_case(Str text, int wanted) {
    bool is_cased = false;
    for (size_t offset = 0; offset < text.size;) {
        Char c = rt_char_at_offset(text, offset);
        bool is_lower = Py_UNICODE_ISLOWER(c), is_upper = Py_UNICODE_ISUPPER(c);
        /* Of one character CPython asks only whether it has the wanted case. */
        if (text.length > 1 && ((wanted == LOWER ? is_upper : is_lower) || Py_UNICODE_ISTITLE(c)))
            return false;
        is_cased |= wanted == LOWER ? is_lower : is_upper;
        offset += (size_t)rt_char_size(c);
    }
    return is_cased;
}

Str rt_change_case(Str text, int from) {
    static PyObject *lower, *upper;
    if (LIKELY(rt_is_ascii(text)))
        return rt_swap_case(text, from);
    PyObject **name = from == UPPER ? &lower : &upper;
    if (!*name && !(*name = PyUnicode_InternFromString(from == UPPER ? "lower" : "upper"))) {
        PyErr_Clear();
        rt_hand_back();
    }
    Str changed = rt_unbox_str(rt_call_method(*name, 1, (Object[]){rt_box_str(text)}));
    rt_release_objects();
    return changed;
}
