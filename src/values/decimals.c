/* Decimal. It goes through text both ways, which no decimal context can round. */
#include "chudf/values/families.h"

#include "chudf/base/decimal.h"

typedef struct DecimalCodec {
    Codec base;
    PyObject *class; /* decimal.Decimal */
} DecimalCodec;

static PyObject *decode_decimal(Codec *codec, Cursor *at) {
    DecimalCodec *self = (DecimalCodec *)codec;
    const Type *type = codec->type;
    char digits[DECIMAL_TEXT_CAPACITY];
    size_t size = decimal_format(cursor_take(at, type->width), type->width, type->scale, digits);
    OWNED text = text_from_bytes((Slice){(const uint8_t *)digits, size});
    return text ? PyObject_CallOneArg(self->class, text) : NULL;
}

static PyObject *digits_of(Codec *codec, PyObject *value) {
    DecimalCodec *self = (DecimalCodec *)codec;
    if (LIKELY(PyObject_TypeCheck(value, (PyTypeObject *)self->class)))
        return ((PyTypeObject *)self->class)->tp_str(value);
    if (PyUnicode_Check(value))
        return Py_NewRef(value);
    if (is_integral(value))
        return PyNumber_ToBase(value, 10);
    /* repr would not do, as that of a NumPy float names its class. */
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
    return unwrap_or_refuse(codec, value, out);
}

static Status prepare(Codec *codec, const Form *Py_UNUSED(form)) {
    DecimalCodec *self = (DecimalCodec *)codec;
    codec->decode = decode_decimal;
    codec->encode = encode_decimal;
    self->class = python_import("decimal", "Decimal");
    return status_of(self->class);
}

static void release(Codec *codec) {
    DecimalCodec *self = (DecimalCodec *)codec;
    Py_XDECREF(self->class);
}

const CodecFamily DECIMAL_CODECS = {sizeof(DecimalCodec), prepare, release};
