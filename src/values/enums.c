/* Enum8 and Enum16. */
#include "chudf/values/families.h"

#include "chudf/values/type_handle.h"

#include <inttypes.h>

typedef struct EnumCodec {
    Codec base;
    PyObject *values;  /* A tuple of what the function gets for each label, in order. */
    PyObject *numbers; /* A dict from label to number. */
} EnumCodec;

static PyObject *decode_enum(Codec *codec, Cursor *at) {
    EnumCodec *self = (EnumCodec *)codec;
    int64_t number = take_integer(codec->type, at);
    long index = type_find_label(codec->type, number);
    if (UNLIKELY(index < 0))
        return raise_status(
            FAIL(FAIL_INPUT, "%" PRId64 " is not a value of %.200s", number, codec->type->name));
    PyObject *value = PyTuple_GET_ITEM(self->values, index);
    if (UNLIKELY(value == Py_None))
        return raise_status(FAIL(FAIL_FUNCTION, "the hinted Enum class has no member for '%.*s'",
                                 SLICE_ARGS(codec->type->labels[index].text)));
    return Py_NewRef(value);
}

static bool by_label(Codec *codec, PyObject *label, int64_t *number) {
    EnumCodec *self = (EnumCodec *)codec;
    PyObject *found = PyUnicode_Check(label) ? PyDict_GetItem(self->numbers, label) : NULL;
    return found && int_read_short(found, number);
}

static bool by_number(Codec *codec, PyObject *value, int64_t *number) {
    OWNED index = is_integral(value) && !PyBool_Check(value) ? PyNumber_Index(value) : NULL;
    return index && int_read_short(index, number) && type_find_label(codec->type, *number) >= 0;
}

/* A member of an enum.Enum has the attributes _value_ and _name_. */
static COLD bool by_any(Codec *codec, PyObject *value, int64_t *number) {
    if (PyLong_CheckExact(value) || !has_attribute(value, "_value_"))
        return by_label(codec, value, number) || by_number(codec, value, number);
    OWNED inner = attribute_of(value, "_value_");
    OWNED name = inner ? attribute_of(value, "_name_") : NULL;
    return name && (by_label(codec, inner, number) || by_label(codec, name, number) ||
                    by_number(codec, inner, number));
}

static Status encode_enum(Codec *codec, PyObject *value, Buffer *out) {
    int64_t number;
    if (!(PyUnicode_CheckExact(value) ? by_label(codec, value, &number)
                                      : by_any(codec, value, &number)))
        return unwrap_or_refuse(codec, value, out);
    buffer_put_integer(out, (uint64_t)number, codec->type->width);
    return OK;
}

static Status prepare(Codec *codec, const Form *form) {
    EnumCodec *self = (EnumCodec *)codec;
    codec->decode = decode_enum;
    codec->encode = encode_enum;
    OWNED type = type_to_object(codec->type);
    self->numbers = type ? attribute_of(type, "labels") : NULL;
    TRY(status_of(self->numbers));
    OWNED values = form->kind == FORM_ENUM     ? Py_NewRef(form->target)
                   : form->kind == FORM_NUMBER ? PyDict_Values(self->numbers)
                                               : PyDict_Keys(self->numbers);
    self->values = values ? PySequence_Tuple(values) : NULL;
    return status_of(self->values);
}

static void release(Codec *codec) {
    EnumCodec *self = (EnumCodec *)codec;
    Py_XDECREF(self->values);
    Py_XDECREF(self->numbers);
}

const CodecFamily ENUM_CODECS = {sizeof(EnumCodec), prepare, release};
