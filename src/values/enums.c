/* Enum8 and Enum16.
 * names: what the function gets for each label, in order. lookup: a dict from label to number. */
#include "chudf/values/families.h"

#include "chudf/values/type_handle.h"

#include <inttypes.h>

static PyObject *decode_enum(Codec *codec, Cursor *at) {
    int64_t number = take_integer(codec->type, at);
    long index = type_find_label(codec->type, number);
    if (UNLIKELY(index < 0))
        return raise_status(
            FAIL(FAIL_INPUT, "%" PRId64 " is not a value of %.200s", number, codec->type->name));
    PyObject *value = PyTuple_GET_ITEM(codec->names, index);
    if (UNLIKELY(value == Py_None))
        return raise_status(FAIL(FAIL_FUNCTION, "the hinted Enum class has no member for '%.*s'",
                                 SLICE_ARGS(codec->type->labels[index].text)));
    return Py_NewRef(value);
}

static bool by_label(Codec *codec, PyObject *label, int64_t *number) {
    PyObject *found = PyUnicode_Check(label) ? PyDict_GetItem(codec->lookup, label) : NULL;
    return found && int_read_short(found, number);
}

static bool by_number(Codec *codec, PyObject *value, int64_t *number) {
    OWNED index = PyIndex_Check(value) && !PyBool_Check(value) ? PyNumber_Index(value) : NULL;
    return index && int_read_short(index, number) && type_find_label(codec->type, *number) >= 0;
}

static COLD bool by_any(Codec *codec, PyObject *value, int64_t *number) {
    if (PyLong_CheckExact(value) || !has_attribute(value, "_value_"))
        return by_label(codec, value, number) || by_number(codec, value, number);
    OWNED inner = PyObject_GetAttrString(value, "_value_");
    OWNED name = inner ? PyObject_GetAttrString(value, "_name_") : NULL;
    return name && (by_label(codec, inner, number) || by_label(codec, name, number) ||
                    by_number(codec, inner, number));
}

static Status encode_enum(Codec *codec, PyObject *value, Buffer *out) {
    int64_t number;
    if (!(PyUnicode_CheckExact(value) ? by_label(codec, value, &number)
                                      : by_any(codec, value, &number)))
        return does_not_fit(codec, value, NULL);
    buffer_put_integer(out, (uint64_t)number, codec->type->width);
    return OK;
}

Status enum_prepare(Codec *codec, const Form *form) {
    codec->decode = decode_enum;
    codec->encode = encode_enum;
    OWNED type = type_to_object(codec->type);
    codec->lookup = type ? PyObject_GetAttrString(type, "labels") : NULL;
    TRY(status_of(codec->lookup));
    OWNED values = form_is(form, "enum")     ? Py_NewRef(form->target)
                   : form_is(form, "number") ? PyDict_Values(codec->lookup)
                                             : PyDict_Keys(codec->lookup);
    codec->names = values ? PySequence_Tuple(values) : NULL;
    return status_of(codec->names);
}
