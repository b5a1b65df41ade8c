/* Map. */
#include "chudf/values/families.h"

static bool decode_pair(Codec *codec, Cursor *at, size_t index, PyObject **key, PyObject **value) {
    *key = codec_decode(codec->children[0], at);
    *value = *key ? codec_decode(codec->children[1], at) : NULL;
    if (UNLIKELY(!*value))
        error_path_prepend(*key ? "[value %zu]" : "[key %zu]", index);
    return *value != NULL;
}

/* A key may come twice, and Python also finds 0.0 equal to -0.0, and 1 to true. */
static COLD PyObject *refuse_equal_keys(void) {
    error_set("two keys of this Map are equal, and a dict would lose one");
    error_hint("hint it as list[tuple[K, V]], or make it an Array(Tuple(K, V)), to get every pair");
    raise_status(FAIL_FUNCTION);
    return NULL;
}

static PyObject *decode_dict(Codec *codec, Cursor *at) {
    size_t count = cursor_leb128(at);
    OWNED dict = PyDict_New();
    for (size_t i = 0; dict && i < count; i++) {
        OWNED key = NULL;
        OWNED value = NULL;
        if (!decode_pair(codec, at, i, &key, &value) || !PyDict_SetDefault(dict, key, value))
            return NULL;
    }
    if (dict && (size_t)PyDict_GET_SIZE(dict) != count)
        return refuse_equal_keys();
    return disown(&dict);
}

static PyObject *decode_pairs(Codec *codec, Cursor *at) {
    size_t count = cursor_leb128(at);
    OWNED pairs = PyList_New(0);
    for (size_t i = 0; pairs && i < count; i++) {
        OWNED key = NULL;
        OWNED value = NULL;
        OWNED pair = decode_pair(codec, at, i, &key, &value) ? PyTuple_Pack(2, key, value) : NULL;
        if (!pair || PyList_Append(pairs, pair) < 0)
            return NULL;
    }
    return pairs && codec->traits & TRAIT_HASHABLE ? PyList_AsTuple(pairs) : disown(&pairs);
}

static Status encode_pair(Codec *codec, PyObject *key, PyObject *value, Buffer *out) {
    OWNED held_key = Py_NewRef(key);
    OWNED held_value = Py_NewRef(value);
    if (UNLIKELY(codec_encode(codec->children[0], held_key, out) != OK)) {
        error_path_prepend(".keys()");
        return FAIL_FUNCTION;
    }
    if (LIKELY(codec_encode(codec->children[1], held_value, out) == OK))
        return OK;
    OWNED exception = exception_take();
    error_path_prepend("[%s]", value_summary(key));
    if (exception)
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
    return FAIL_FUNCTION;
}

static Status encode_dict(Codec *codec, PyObject *dict, Buffer *out) {
    Py_ssize_t left = PyDict_GET_SIZE(dict);
    buffer_put_leb128(out, (uint64_t)left);
    size_t start = out->size;
    PyObject *key, *value;
    for (Py_ssize_t position = 0; PyDict_Next(dict, &position, &key, &value); left--) {
        TRY(encode_pair(codec, key, value, out));
        TRY(check_result_size(out, start));
    }
    return left == 0 ? OK : REFUSE("the dict changed while it was being encoded");
}

static Status encode_map(Codec *codec, PyObject *value, Buffer *out) {
    if (LIKELY(PyDict_CheckExact(value)))
        return encode_dict(codec, value, out);
    ClassKind kind = class_kind(value);
    if (kind == CLASS_MODEL || (kind == CLASS_DATACLASS && !Py_TYPE(value)->tp_iter)) {
        OWNED fields = named_items(value);
        return fields ? encode_map(codec, fields, out) : FAIL_FUNCTION;
    }
    if (!has_true_items(value) || kind == CLASS_NUMPY_ARRAY)
        return unwrap_or_refuse(codec, value, out);
    bool is_mapping = !PyList_CheckExact(value) && has_attribute(value, "items");
    OWNED pairs = is_mapping ? PyMapping_Items(value) : items_of(codec, value);
    TRY(status_of(pairs));
    buffer_put_leb128(out, (uint64_t)PyList_GET_SIZE(pairs));
    size_t start = out->size;
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(pairs); i++) {
        PyObject *pair = PyList_GET_ITEM(pairs, i);
        if (!(PyTuple_Check(pair) || PyList_Check(pair)) || PySequence_Fast_GET_SIZE(pair) != 2)
            return does_not_fit(codec, value, "return a mapping, or pairs");
        TRY(encode_pair(codec, PySequence_Fast_GET_ITEM(pair, 0), PySequence_Fast_GET_ITEM(pair, 1),
                        out));
        TRY(check_result_size(out, start));
    }
    return OK;
}

static Status prepare(Codec *codec, const Form *form) {
    bool as_pairs = form->kind == FORM_PAIRS || codec->traits & TRAIT_HASHABLE;
    codec->decode = as_pairs ? decode_pairs : decode_dict;
    codec->encode = encode_map;
    unsigned traits = lasting_traits(codec);
    return prepare_children(codec, form, as_pairs ? traits : traits | TRAIT_HASHABLE, traits);
}

const CodecFamily MAP_CODECS = {sizeof(Codec), prepare, NULL};
