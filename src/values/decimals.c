/* Decimal. It goes through text both ways, which no decimal context can round.
 * maker: decimal.Decimal. */
#include "chudf/values/families.h"

#include "chudf/base/decimal.h"

static PyObject *decode_decimal(Codec *codec, Cursor *at) {
    const Type *type = codec->type;
    char digits[DECIMAL_TEXT_CAPACITY];
    size_t size = decimal_format(cursor_take(at, type->width), type->width, type->scale, digits);
    OWNED text = text_from_bytes((Slice){(const uint8_t *)digits, size});
    return text ? PyObject_CallOneArg(codec->maker, text) : NULL;
}

static PyObject *digits_of(Codec *codec, PyObject *value) {
    if (LIKELY(PyObject_TypeCheck(value, (PyTypeObject *)codec->maker)))
        return ((PyTypeObject *)codec->maker)->tp_str(value);
    if (PyUnicode_Check(value))
        return Py_NewRef(value);
    if (PyIndex_Check(value) && !is_null(value))
        return PyNumber_ToBase(value, 10);
    /* str, because the repr of NumPy's floats names their class. */
    return is_real_number(value) ? PyObject_Str(value) : NULL;
}

static Status encode_decimal(Codec *codec, PyObject *value, Buffer *out) {
    const Type *type = codec->type;
    OWNED text = digits_of(codec, value);
    OWNED owner = NULL;
    Slice digits;
    if (LIKELY(text && text_bytes(text, &digits, &owner) &&
               decimal_parse(digits, type->precision, type->scale, buffer_extend(out, type->width),
                             type->width)))
        return OK;
    return does_not_fit(codec, value, NULL);
}

Status decimal_prepare(Codec *codec, const Form *Py_UNUSED(form)) {
    codec->decode = decode_decimal;
    codec->encode = encode_decimal;
    codec->maker = python_import("decimal", "Decimal");
    return status_of(codec->maker);
}
