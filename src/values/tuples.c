/* Tuple.
 * names: the elements' names, or NULL. maker: a record's class. helper: its keywords, or NULL.
 * lookup: the last tuple subclass found to list its fields in our order. */
#include "chudf/values/families.h"

#include "chudf/values/type_handle.h"

static COLD void add_to_path(const Codec *codec, size_t index) {
    if (codec->names)
        error_path_prepend(".%s", codec->type->children[index].name);
    else
        error_path_prepend("[%zu]", index);
}

static PyObject *decode_element(Codec *codec, size_t index, Cursor *at) {
    PyObject *element = codec_decode(codec->children[index], at);
    if (UNLIKELY(!element))
        add_to_path(codec, index);
    return element;
}

static PyObject *decode_tuple(Codec *codec, Cursor *at) {
    OWNED tuple = PyTuple_New((Py_ssize_t)codec->child_count);
    for (size_t i = 0; tuple && i < codec->child_count; i++) {
        PyObject *element = decode_element(codec, i, at);
        if (!element)
            return NULL;
        PyTuple_SET_ITEM(tuple, (Py_ssize_t)i, element);
    }
    return disown(&tuple);
}

static PyObject *decode_dict(Codec *codec, Cursor *at) {
    OWNED dict = PyDict_New();
    for (size_t i = 0; dict && i < codec->child_count; i++) {
        OWNED element = decode_element(codec, i, at);
        if (!element ||
            PyDict_SetItem(dict, PyTuple_GET_ITEM(codec->names, (Py_ssize_t)i), element) < 0)
            return NULL;
    }
    return disown(&dict);
}

static PyObject *decode_record(Codec *codec, Cursor *at) {
    OWNED elements = decode_tuple(codec, at);
    size_t positional =
        codec->child_count - (codec->helper ? (size_t)PyTuple_GET_SIZE(codec->helper) : 0);
    return elements ? PyObject_Vectorcall(codec->maker, PySequence_Fast_ITEMS(elements), positional,
                                          codec->helper)
                    : NULL;
}

static inline Status encode_element(Codec *codec, size_t index, PyObject *element, Buffer *out) {
    Status status = codec_encode(codec->children[index], element, out);
    if (UNLIKELY(status != OK))
        add_to_path(codec, index);
    return status;
}

static inline Status encode_by_position(Codec *codec, PyObject *tuple, Buffer *outs,
                                        size_t stride) {
    if (UNLIKELY((size_t)PyTuple_GET_SIZE(tuple) != codec->child_count))
        return does_not_fit(codec, tuple, "the number of elements differs");
    for (size_t i = 0; i < codec->child_count; i++)
        TRY(encode_element(codec, i, PyTuple_GET_ITEM(tuple, (Py_ssize_t)i), outs + i * stride));
    return OK;
}

/* `fields` is what lists the value's own names, so that one too many is not dropped unseen. */
static Status encode_by_name(Codec *codec, PyObject *value, bool is_mapping, PyObject *fields,
                             Buffer *outs, size_t stride) {
    for (size_t i = 0; i < codec->child_count; i++) {
        PyObject *name = PyTuple_GET_ITEM(codec->names, (Py_ssize_t)i);
        OWNED element = is_mapping ? PyObject_GetItem(value, name) : PyObject_GetAttr(value, name);
        if (!element && PyErr_ExceptionMatches(is_mapping ? PyExc_KeyError : PyExc_AttributeError))
            return REFUSE("%s has no field %s, which %.200s needs", value_summary(value),
                          codec->type->children[i].name, codec->type->name);
        TRY(element ? encode_element(codec, i, element, outs + i * stride) : FAIL_FUNCTION);
    }
    if (fields && (size_t)PyObject_Length(fields) != codec->child_count)
        return does_not_fit(codec, value, "it has more fields");
    return OK;
}

static PyObject *attribute_or_null(PyObject *object, const char *name) {
    PyObject *attribute = PyObject_GetAttrString(object, name);
    if (!attribute)
        PyErr_Clear();
    return attribute;
}

static Status encode_named_tuple(Codec *codec, PyObject *value, Buffer *outs, size_t stride) {
    OWNED fields = codec->names ? attribute_or_null(value, "_fields") : NULL;
    if (fields && PyObject_RichCompareBool(fields, codec->names, Py_EQ) != 1)
        return encode_by_name(codec, value, false, fields, outs, stride);
    Py_XSETREF(codec->lookup, Py_NewRef((PyObject *)Py_TYPE(value)));
    return encode_by_position(codec, value, outs, stride);
}

/* A Counter or a defaultdict answers for any name, so its length proves nothing. */
static Status check_keys(Codec *codec, PyObject *mapping) {
    OWNED keys = PyMapping_Keys(mapping);
    TRY(status_of(keys));
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(keys); i++)
        if (PySequence_Contains(codec->names, PyList_GET_ITEM(keys, i)) != 1)
            return does_not_fit(codec, mapping, "it has more fields");
    return OK;
}

static Status encode_mapping(Codec *codec, PyObject *value, Buffer *outs, size_t stride) {
    if (!codec->names)
        return does_not_fit(codec, value, "its elements have no names");
    if (PyDict_CheckExact(value))
        return encode_by_name(codec, value, true, value, outs, stride);
    TRY(encode_by_name(codec, value, true, NULL, outs, stride));
    return check_keys(codec, value);
}

/* The names in a row of a NumPy structured array, or NULL. */
static PyObject *numpy_fields(PyObject *value) {
    OWNED dtype = PyList_Check(value) ? NULL : attribute_or_null(value, "dtype");
    OWNED names = dtype ? attribute_or_null(dtype, "names") : NULL;
    return names && PyTuple_Check(names) ? disown(&names) : NULL;
}

static Status encode_object(Codec *codec, PyObject *value, Buffer *outs, size_t stride) {
    PyObject *class = (PyObject *)Py_TYPE(value);
    if (PyDict_Check(value) ||
        (PyMapping_Check(value) && !PyList_Check(value) && has_attribute(class, "keys")))
        return encode_mapping(codec, value, outs, stride);
    OWNED fields = codec->names && PySequence_Check(value) ? numpy_fields(value) : NULL;
    if (fields)
        return encode_by_name(codec, value, true, fields, outs, stride);
    OWNED elements = NULL;
    if (PySequence_Check(value)) {
        elements = PyUnicode_Check(value) || PyBytes_Check(value) ? NULL : PySequence_Tuple(value);
    } else if (has_attribute(class, "__dataclass_fields__")) {
        if (codec->names)
            return encode_by_name(codec, value, false, NULL, outs, stride);
        elements = python_call("chudf._values.members", "field_values", "(O)", value);
    }
    return elements ? encode_by_position(codec, elements, outs, stride)
                    : does_not_fit(codec, value, NULL);
}

Status tuple_encode_into(Codec *codec, PyObject *value, Buffer *outs, size_t stride) {
    if (LIKELY(PyTuple_CheckExact(value) || (PyObject *)Py_TYPE(value) == codec->lookup))
        return encode_by_position(codec, value, outs, stride);
    if (PyTuple_Check(value))
        return encode_named_tuple(codec, value, outs, stride);
    return encode_object(codec, value, outs, stride);
}

static Status encode_tuple(Codec *codec, PyObject *value, Buffer *out) {
    size_t start = out->size;
    TRY(tuple_encode_into(codec, value, out, 0));
    return check_result_size(out, start);
}

static PyObject *interned_names(const Type *type) {
    OWNED object = type_to_object(type);
    PyObject *names = object ? PyObject_GetAttrString(object, "names") : NULL;
    for (size_t i = 0; names && i < type->child_count; i++)
        PyUnicode_InternInPlace(&PySequence_Fast_ITEMS(names)[i]);
    return names;
}

Status tuple_prepare(Codec *codec, const Form *form) {
    if (type_has_field_names(codec->type)) {
        codec->names = interned_names(codec->type);
        TRY(status_of(codec->names));
    }
    codec->encode = encode_tuple;
    if (form_is(form, "record")) {
        codec->decode = decode_record;
        codec->maker = Py_NewRef(form->target);
        codec->helper = PyTuple_GET_SIZE(form->names) ? Py_NewRef(form->names) : NULL;
    } else {
        bool as_dict = codec->names && !form_is(form, "tuple") && !(codec->traits & TRAIT_HASHABLE);
        codec->decode = as_dict ? decode_dict : decode_tuple;
    }
    return prepare_children(codec, form, lasting_traits(codec), lasting_traits(codec));
}
