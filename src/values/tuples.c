/* Tuple. */
#include "chudf/values/families.h"

#include "chudf/values/type_handle.h"

typedef struct TupleCodec {
    Codec base;
    PyObject *names;         /* Of the elements, or NULL. */
    PyObject *record_class;  /* The target of a record form. */
    PyObject *keywords;      /* The keywords that it takes its last elements by, or NULL. */
    PyObject *ordered_class; /* The last subclass of tuple found to list its fields in our order. */
} TupleCodec;

static COLD void add_to_path(const Codec *codec, size_t index) {
    const TupleCodec *self = (const TupleCodec *)codec;
    if (self->names)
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
    TupleCodec *self = (TupleCodec *)codec;
    OWNED dict = PyDict_New();
    for (size_t i = 0; dict && i < codec->child_count; i++) {
        OWNED element = decode_element(codec, i, at);
        if (!element ||
            PyDict_SetItem(dict, PyTuple_GET_ITEM(self->names, (Py_ssize_t)i), element) < 0)
            return NULL;
    }
    return disown(&dict);
}

static PyObject *decode_record(Codec *codec, Cursor *at) {
    TupleCodec *self = (TupleCodec *)codec;
    OWNED elements = decode_tuple(codec, at);
    size_t positional =
        codec->child_count - (self->keywords ? (size_t)PyTuple_GET_SIZE(self->keywords) : 0);
    return elements ? PyObject_Vectorcall(self->record_class, PySequence_Fast_ITEMS(elements),
                                          positional, self->keywords)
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

static COLD Status refuse_absent(const Codec *codec, PyObject *value, size_t index) {
    return REFUSE("%s has no field %s, which %.200s needs", value_summary(value),
                  codec->type->children[index].name, codec->type->name);
}

/* A name that the type lacks is most often a misspelling, so it is never passed over. */
static Status check_names(Codec *codec, PyObject *value, PyObject *names) {
    TupleCodec *self = (TupleCodec *)codec;
    OWNED list = PySequence_List(names);
    TRY(status_of(list));
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(list); i++) {
        if (PySequence_Contains(self->names, PyList_GET_ITEM(list, i)) != 1) {
            char reason[160];
            snprintf(reason, sizeof reason, "it has more fields, such as %.100s",
                     value_summary(PyList_GET_ITEM(list, i)));
            return does_not_fit(codec, value, reason);
        }
    }
    return OK;
}

typedef PyObject *(*GetField)(PyObject *value, PyObject *name);

/* `fields` lists the value's own names, or is NULL if it may have more than the type. */
static Status encode_by_name(Codec *codec, PyObject *value, GetField get, PyObject *fields,
                             Buffer *outs, size_t stride) {
    TupleCodec *self = (TupleCodec *)codec;
    if (fields && (size_t)PyObject_Length(fields) != codec->child_count)
        TRY(check_names(codec, value, fields));
    for (size_t i = 0; i < codec->child_count; i++) {
        PyObject *name = PyTuple_GET_ITEM(self->names, (Py_ssize_t)i);
        OWNED element = get(value, name);
        if (UNLIKELY(!element)) {
            bool is_absent =
                get == PyObject_GetItem || PyErr_ExceptionMatches(PyExc_AttributeError);
            return is_absent ? refuse_absent(codec, value, i) : FAIL_FUNCTION;
        }
        TRY(encode_element(codec, i, element, outs + i * stride));
    }
    return OK;
}

static Status encode_named_tuple(Codec *codec, PyObject *value, Buffer *outs, size_t stride) {
    TupleCodec *self = (TupleCodec *)codec;
    OWNED fields = self->names ? optional_attribute(value, "_fields") : NULL;
    if (fields && PyObject_RichCompareBool(fields, self->names, Py_EQ) != 1)
        return encode_by_name(codec, value, PyObject_GetAttr, fields, outs, stride);
    Py_XSETREF(self->ordered_class, Py_NewRef((PyObject *)Py_TYPE(value)));
    return encode_by_position(codec, value, outs, stride);
}

/* A key that is left out gives NULL, where the element can hold that. */
static Status encode_mapping(Codec *codec, PyObject *value, Buffer *outs, size_t stride) {
    TupleCodec *self = (TupleCodec *)codec;
    if (!self->names)
        return does_not_fit(codec, value, "its elements have no names");
    size_t found = 0;
    for (size_t i = 0; i < codec->child_count; i++) {
        OWNED element = PyObject_GetItem(value, PyTuple_GET_ITEM(self->names, (Py_ssize_t)i));
        found += element != NULL;
        if (UNLIKELY(!element)) {
            TRY(status_of(PyErr_ExceptionMatches(PyExc_KeyError)));
            PyErr_Clear();
            if (!type_holds_null(type_child(codec->type, i)))
                return refuse_absent(codec, value, i);
        }
        TRY(encode_element(codec, i, element ? element : Py_None, outs + i * stride));
    }
    /* A Counter or a defaultdict answers for any name, so only a plain dict can be counted. */
    if (LIKELY(PyDict_CheckExact(value) && (size_t)PyDict_GET_SIZE(value) == found))
        return OK;
    OWNED keys = PyMapping_Keys(value);
    return keys ? check_names(codec, value, keys) : FAIL_FUNCTION;
}

/* The names in a NumPy structured array or one of its rows, or NULL. */
static PyObject *numpy_fields(PyObject *value) {
    OWNED dtype = optional_attribute(value, "dtype");
    OWNED names = dtype ? optional_attribute(dtype, "names") : NULL;
    return names && PyTuple_Check(names) ? disown(&names) : NULL;
}

static Status encode_record(Codec *codec, PyObject *value, Buffer *outs, size_t stride) {
    TupleCodec *self = (TupleCodec *)codec;
    if (self->names)
        return encode_by_name(codec, value, PyObject_GetAttr, NULL, outs, stride);
    OWNED elements = python_call("chudf._values.classes", "field_values", "(O)", value);
    return elements ? encode_by_position(codec, elements, outs, stride) : FAIL_FUNCTION;
}

/* Takes one item more than is needed, and no more, since an iterator may be endless. */
static Status encode_iterator(Codec *codec, PyObject *iterator, Buffer *outs, size_t stride) {
    if (variant_is_trying())
        return does_not_fit(codec, iterator, "inside a Variant, return a tuple");
    OWNED items = PyList_New(0);
    while (items && (size_t)PyList_GET_SIZE(items) <= codec->child_count) {
        OWNED item = PyIter_Next(iterator);
        if (!item || PyList_Append(items, item) < 0)
            break;
    }
    OWNED elements = PyErr_Occurred() ? NULL : PyList_AsTuple(items);
    return elements ? encode_by_position(codec, elements, outs, stride) : FAIL_FUNCTION;
}

static Status encode_object(Codec *codec, PyObject *value, Buffer *outs, size_t stride) {
    TupleCodec *self = (TupleCodec *)codec;
    ClassKind kind = class_kind(value);
    if (is_record_kind(kind))
        return encode_record(codec, value, outs, stride);
    if (kind == CLASS_WRAPPER) {
        OWNED plain = unwrap(codec, value);
        return plain ? tuple_encode_into(codec, plain, outs, stride) : FAIL_FUNCTION;
    }
    OWNED fields = self->names && kind == CLASS_NUMPY_ARRAY ? numpy_fields(value) : NULL;
    if (fields)
        return encode_by_name(codec, value, PyObject_GetItem, fields, outs, stride);
    if (PyMapping_Check(value) && !PyList_Check(value) &&
        has_attribute((PyObject *)Py_TYPE(value), "keys"))
        return encode_mapping(codec, value, outs, stride);
    if (PyIter_Check(value))
        return encode_iterator(codec, value, outs, stride);
    bool is_sequence = PySequence_Check(value) && !PyUnicode_Check(value) && !PyBytes_Check(value);
    OWNED elements = is_sequence ? PySequence_Tuple(value) : NULL;
    return elements ? encode_by_position(codec, elements, outs, stride)
                    : does_not_fit(codec, value, NULL);
}

Status tuple_encode_into(Codec *codec, PyObject *value, Buffer *outs, size_t stride) {
    TupleCodec *self = (TupleCodec *)codec;
    if (LIKELY(PyTuple_CheckExact(value) || (PyObject *)Py_TYPE(value) == self->ordered_class))
        return encode_by_position(codec, value, outs, stride);
    if (PyTuple_Check(value))
        return encode_named_tuple(codec, value, outs, stride);
    if (PyDict_Check(value))
        return encode_mapping(codec, value, outs, stride);
    return encode_object(codec, value, outs, stride);
}

static Status encode_tuple(Codec *codec, PyObject *value, Buffer *out) {
    size_t start = out->size;
    TRY(tuple_encode_into(codec, value, out, 0));
    return check_result_size(out, start);
}

static PyObject *interned_names(const Type *type) {
    OWNED object = type_to_object(type);
    PyObject *names = object ? attribute_of(object, "names") : NULL;
    for (size_t i = 0; names && i < type->child_count; i++)
        PyUnicode_InternInPlace(&PySequence_Fast_ITEMS(names)[i]);
    return names;
}

static Status prepare(Codec *codec, const Form *form) {
    TupleCodec *self = (TupleCodec *)codec;
    if (type_has_field_names(codec->type)) {
        self->names = interned_names(codec->type);
        TRY(status_of(self->names));
    }
    codec->encode = encode_tuple;
    if (form->kind == FORM_RECORD) {
        codec->decode = decode_record;
        self->record_class = Py_NewRef(form->target);
        self->keywords = PyTuple_GET_SIZE(form->names) ? Py_NewRef(form->names) : NULL;
    } else {
        bool as_dict = self->names && form->kind != FORM_TUPLE && !(codec->traits & TRAIT_HASHABLE);
        codec->decode = as_dict ? decode_dict : decode_tuple;
    }
    return prepare_children(codec, form, lasting_traits(codec), lasting_traits(codec));
}

static void release(Codec *codec) {
    TupleCodec *self = (TupleCodec *)codec;
    Py_XDECREF(self->names);
    Py_XDECREF(self->record_class);
    Py_XDECREF(self->keywords);
    Py_XDECREF(self->ordered_class);
}

const CodecFamily TUPLE_CODECS = {sizeof(TupleCodec), prepare, release};
