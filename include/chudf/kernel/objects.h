/* Python objects. A kernel reads its globals from them when it is bound, and makes them to borrow
 * a pure function of CPython's, such as one that needs Unicode's tables. */
#pragma once

#include "chudf/kernel/text.h"

typedef void *Object; /* Lasts until rt_release_objects. */

/* What a kernel exports. `links` holds what each of the function's outside names stands for. */
typedef void KernelBind(const Object *links);

/* Exact classes: no subclass matches. */
typedef enum ObjectClass {
    CLASS_NONE,
    CLASS_BOOL,
    CLASS_INT,
    CLASS_FLOAT,
    CLASS_STR,
    CLASS_BYTES,
    CLASS_TUPLE,
    CLASS_LIST,
    CLASS_DICT,
    CLASS_SET,
    CLASS_FROZENSET,
} ObjectClass;

EXPORTED __attribute__((const)) Object rt_class(ObjectClass class);
EXPORTED PURE Object rt_class_of(Object object);

EXPORTED Wide rt_unbox_int(Object object);
EXPORTED double rt_unbox_float(Object object);
EXPORTED Str rt_unbox_str(Object object);
EXPORTED Str rt_unbox_bytes(Object object);

EXPORTED Object rt_box_none(void);
EXPORTED Object rt_box_bool(bool value);
EXPORTED Object rt_box_int(Wide value);
EXPORTED Object rt_box_float(double value);
EXPORTED Object rt_box_str(Str text);
EXPORTED Object rt_box_bytes(Str bytes);
EXPORTED Object rt_box_tuple(size_t count, const Object *items);
EXPORTED Object rt_box_items(const List *objects, bool as_tuple);

/* An exception hands back. For a method, the first argument is the receiver. */
EXPORTED Object rt_call(Object function, size_t count, const Object *arguments);
EXPORTED Object rt_call_with_keywords(Object function, size_t count, const Object *arguments,
                                      Object names);
EXPORTED Object rt_call_method(Object name, size_t count, const Object *arguments);
EXPORTED Object rt_format(Object value, Object specification);

/* Does nothing while keeping: those objects last until the kernel is bound again. */
EXPORTED void rt_release_objects(void);

/* Whether a character beyond ASCII is in one of Unicode's classes, by CPython's tables. */
typedef enum CharTest { IS_ALPHA, IS_DIGIT, IS_DECIMAL, IS_NUMERIC, IS_ALNUM, IS_SPACE } CharTest;

EXPORTED bool rt_all_chars_are(Str text, CharTest test);
EXPORTED bool rt_has_case(Str text, int wanted);

/* str.lower for UPPER, and str.upper for LOWER. */
EXPORTED Str rt_change_case(Str text, int from);

static ALWAYS_INLINE Str rt_change_char_case(Char c, int from) {
    if (UNLIKELY(c >= 0x80))
        return rt_change_case(rt_encode_char(c), from);
    return rt_char_to_str(rt_char_is(c, from) ? c ^ CASE_BIT : c);
}

/* `classes` is what the test means in ASCII. */
static ALWAYS_INLINE bool rt_char_passes(Char c, int classes, CharTest test) {
    return LIKELY(c < 0x80) ? rt_char_is(c, classes) : rt_all_chars_are(rt_encode_char(c), test);
}

static ALWAYS_INLINE bool rt_str_passes(Str text, int classes, CharTest test) {
    return rt_is_ascii(text) ? rt_all_in_classes(text, classes) : rt_all_chars_are(text, test);
}

static ALWAYS_INLINE bool rt_char_has_case(Char c, int wanted) {
    return LIKELY(c < 0x80) ? rt_char_is(c, wanted) : rt_has_case(rt_encode_char(c), wanted);
}
