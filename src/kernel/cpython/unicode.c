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

static bool is_in_case(Char c, int wanted) {
    if (c < 0x80)
        return rt_char_is(c, wanted);
    return wanted == LOWER ? Py_UNICODE_ISLOWER(c) : Py_UNICODE_ISUPPER(c);
}

bool rt_has_case(Str text, int wanted) {
    bool is_cased = false;
    for (size_t offset = 0; offset < text.size;) {
        Char c = rt_char_at_offset(text, offset);
        /* No character has two cases. */
        if (is_in_case(c, wanted))
            is_cased = true;
        else if (is_in_case(c, LETTER ^ wanted) || Py_UNICODE_ISTITLE(c))
            return false;
        offset += (size_t)rt_char_size(c);
    }
    return is_cased;
}

/* What CPython makes of one character. Until it is asked, the size is 0. */
typedef struct Changed {
    uint8_t data[6];
    uint8_t size;
    uint8_t length;
} Changed;

static const char *method_for(int from) { return from == UPPER ? "lower" : "upper"; }

static COLD bool ask(Char c, int from, Changed *changed) {
    OWNED before = PyUnicode_FromOrdinal((int)c);
    OWNED after = before ? PyObject_CallMethod(before, method_for(from), NULL) : NULL;
    Py_ssize_t size;
    const char *data = after ? PyUnicode_AsUTF8AndSize(after, &size) : NULL;
    PyErr_Clear();
    if (!data || (size_t)size > sizeof changed->data)
        return false;
    *changed = (Changed){.size = (uint8_t)size, .length = (uint8_t)PyUnicode_GET_LENGTH(after)};
    memcpy(changed->data, data, (size_t)size);
    return true;
}

static COLD Str change_in_python(Str text, int from) {
    Str name = rt_bytes((const uint8_t *)method_for(from), strlen(method_for(from)));
    Str changed = rt_unbox_str(rt_call_method(rt_box_str(name), 1, (Object[]){rt_box_str(text)}));
    rt_release_objects();
    return changed;
}

/* Only the lower case of a sigma depends on its neighbours. No case is over thrice as long. */
Str rt_change_case(Str text, int from) {
    enum { SIGMA = 0x3A3, KNOWN_END = 0x20000 };
    static Changed known[2][KNOWN_END]; /* Only the pages in use take memory. */
    if (LIKELY(rt_is_ascii(text)))
        return rt_swap_case(text, from);
    uint8_t *start = rt_reserve((size_t)3 * text.size + sizeof(Changed)), *out = start;
    uint32_t length = 0;
    for (int64_t offset = 0; offset < text.size;) {
        Char c = rt_next_char(text, &offset);
        Changed *changed = c < KNOWN_END ? &known[from == UPPER][c] : NULL;
        if (UNLIKELY(!changed || !changed->size) &&
            (!changed || (c == SIGMA && from == UPPER) || !ask(c, from, changed)))
            return change_in_python(text, from);
        memcpy(out, changed, sizeof *changed);
        out += changed->size;
        length += changed->length;
    }
    rt.top = out;
    return (Str){start, (uint32_t)(out - start), length};
}
