#include "chudf/kernel/json.h"

#include "chudf/base/float_text.h"
#include "chudf/base/json.h"
#include "chudf/kernel/numerals.h"

typedef struct Loader {
    JsonScanner json;
    bool is_ascii;
    JsonSubstitute float_hook, dict_hook;
    const void *float_context, *dict_context;
} Loader;

static Str unescaped(Slice text) {
    uint8_t *start = rt_reserve(text.size), *end = json_unescape(text, start);
    rt_require(end);
    rt.top = end;
    return rt_decode(rt_bytes(start, (size_t)(end - start)));
}

/* Most strings are a part of the document, and need no copy. */
static ALWAYS_INLINE Str last_string(const Loader *loader) {
    Slice text = loader->json.text;
    if (UNLIKELY(loader->json.has_escapes))
        return unescaped(text);
    Str bytes = rt_bytes(text.data, text.size);
    return loader->is_ascii ? bytes : rt_decode(bytes);
}

static ALWAYS_INLINE Dynamic last_number(const Loader *loader, JsonToken token) {
    Str text = rt_bytes(loader->json.text.data, loader->json.text.size);
    if (token == JSON_INTEGER) {
        Wide whole;
        rt_parse_int(text, 10, &whole);
        return rt_dynamic_int(whole);
    }
    Numeral numeral;
    double real;
    if (UNLIKELY(!numeral_parse(loader->json.text, &numeral)))
        rt_parse_float(text, &real);
    else if (UNLIKELY(loader->float_hook))
        return loader->float_hook(rt_dynamic_str(text), loader->float_context);
    else
        real = numeral_to_double(&numeral);
    return rt_dynamic(TAG_FLOAT, &real, sizeof real);
}

static Dynamic load_list(Loader *loader, int64_t depth);
static Dynamic load_dict(Loader *loader, int64_t depth);

/* `depth` is how many more levels there may be. After a problem, the result means nothing. */
static ALWAYS_INLINE Dynamic load_value(Loader *loader, int64_t depth) {
    JsonToken token = json_value(&loader->json);
    switch (token) {
    case JSON_STRING:
        return rt_dynamic_str(last_string(loader));
    case JSON_INTEGER:
    case JSON_REAL:
        return last_number(loader, token);
    case JSON_FALSE:
    case JSON_TRUE:
        return (Dynamic){.bits = token == JSON_TRUE, .tag = TAG_BOOL};
    case JSON_ARRAY:
        return load_list(loader, depth - 1);
    case JSON_OBJECT:
        return load_dict(loader, depth - 1);
    default:
        return (Dynamic){.tag = TAG_NONE};
    }
}

static Dynamic load_list(Loader *loader, int64_t depth) {
    enum { ROOM = 4 };
    rt_require(depth >= 0);
    List *list = rt_list_new(ROOM, sizeof(Dynamic));
    for (size_t i = 0; json_next_element(&loader->json, i); i++) {
        Dynamic item = load_value(loader, depth);
        int32_t index = rt_list_push(list, sizeof item);
        ITEM(Dynamic, list, index) = item;
    }
    return (Dynamic){.bits = (uintptr_t)list, .tag = TAG_LIST};
}

static Dynamic load_dict(Loader *loader, int64_t depth) {
    rt_require(depth >= 0);
    Dict *dict = rt_json_object();
    for (size_t i = 0; json_next_member(&loader->json, i); i++) {
        Str key = last_string(loader);
        rt_put_member(dict, key, load_value(loader, depth));
    }
    Dynamic value = {.bits = (uintptr_t)dict, .tag = TAG_DICT};
    if (UNLIKELY(loader->dict_hook) && !loader->json.problem)
        return loader->dict_hook(value, loader->dict_context);
    return value;
}

bool rt_json_load(Str text, bool is_strict, JsonSubstitute float_hook, const void *float_context,
                  JsonSubstitute dict_hook, const void *dict_context, Dynamic *value) {
    unsigned extensions = JSON_NOT_FINITE | (is_strict ? JSON_STRICT : JSON_RAW_CONTROLS);
    Loader loader = {json_scanner((Slice){text.data, text.size}, extensions),
                     rt_is_ascii(text),
                     float_hook,
                     dict_hook,
                     float_context,
                     dict_context};
    int64_t depth = rt_json_most_depth();
    rt_require(depth >= 0);
    *value = load_value(&loader, depth);
    return json_finish(&loader.json);
}

Str rt_json_decode(Str bytes) {
    /* json.detect_encoding looks for a byte order mark, and for zeros. */
    rt_require(bytes.size == 0 || (*bytes.data < 0x80 && *bytes.data));
    rt_require(bytes.size < 2 || bytes.data[1]);
    return rt_decode(bytes);
}
