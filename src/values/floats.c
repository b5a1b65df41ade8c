/* Float64, Float32 and BFloat16, which is the upper half of a Float32. */
#include "chudf/values/families.h"

#include <math.h>

typedef struct FloatCodec {
    Codec base;
    PyObject *spare; /* The last row's float, to reuse. */
    PyObject *nans;  /* For keys: a dict from a NaN's bits to the one object that stands for it. */
} FloatCodec;

static PyObject *decode_float(Codec *codec, Cursor *at) {
    return PyFloat_FromDouble(take_float(at, codec->type->width));
}

/* NaN equals nothing, so a dict sees a duplicate only if it is the same object. */
static PyObject *decode_key(Codec *codec, Cursor *at) {
    FloatCodec *self = (FloatCodec *)codec;
    enum { MOST_NANS = 1024 };
    uint64_t bits = load_unsigned(*at, codec->type->width);
    OWNED number = decode_float(codec, at);
    if (!number || !isnan(PyFloat_AS_DOUBLE(number)))
        return disown(&number);
    if (PyDict_GET_SIZE(self->nans) > MOST_NANS)
        PyDict_Clear(self->nans);
    OWNED key = PyLong_FromUnsignedLongLong(bits);
    PyObject *first = key ? PyDict_SetDefault(self->nans, key, number) : NULL;
    return first ? Py_NewRef(first) : NULL;
}

static PyObject *decode_reusing(Codec *codec, Cursor *at) {
    FloatCodec *self = (FloatCodec *)codec;
    return float_from_spare(&self->spare, take_float(at, codec->type->width));
}

bool floats_decode(const Type *type, PyObject **spares, Cursor *at, PyObject **items,
                   size_t count) {
    size_t width = type->width;
    Cursor next = cursor_take(at, count * width);
    for (size_t i = 0; i < count; i++) {
        Py_CLEAR(items[i]);
        items[i] = float_from_spare(&spares[i], take_float(&next, width));
        if (UNLIKELY(!items[i]))
            return false;
    }
    return true;
}

static COLD bool read_any(PyObject *value, double *number) {
    if (!is_real_number(value))
        return false;
    *number = PyFloat_AsDouble(value);
    if (*number == -1 && PyErr_Occurred())
        return false;
    /* A huge Decimal becomes infinity without complaint. */
    OWNED infinity = isinf(*number) ? PyFloat_FromDouble(*number) : NULL;
    return !isinf(*number) || (infinity && PyObject_RichCompareBool(value, infinity, Py_EQ) == 1);
}

/* Rounds to eight significant bits in one step, as going through Float32 would round twice. */
static double round_to_bfloat16(double number) {
    enum { SIGNIFICANT_BITS = 8, SMALLEST_EXPONENT = -125 };
    int exponent;
    if (!isfinite(number))
        return number;
    frexp(number, &exponent);
    exponent = (exponent < SMALLEST_EXPONENT ? SMALLEST_EXPONENT : exponent) - SIGNIFICANT_BITS;
    return ldexp(nearbyint(ldexp(number, -exponent)), exponent);
}

static Status encode_float(Codec *codec, PyObject *value, Buffer *out) {
    size_t width = codec->type->width;
    double number;
    if (LIKELY(PyFloat_Check(value)))
        number = PyFloat_AS_DOUBLE(value);
    else if (!read_any(value, &number))
        return unwrap_or_refuse(codec, value, out);
    if (width == 8) {
        memcpy(buffer_extend(out, 8), &number, 8);
        return OK;
    }
    float narrow = (float)(width == 2 ? round_to_bfloat16(number) : number);
    if (UNLIKELY(isinf(narrow) && !isinf(number)))
        return does_not_fit(codec, value, NULL);
    uint32_t bits;
    memcpy(&bits, &narrow, 4);
    buffer_put_integer(out, width == 2 ? bits >> 16 : bits, width);
    return OK;
}

static Status prepare(Codec *codec, const Form *Py_UNUSED(form)) {
    FloatCodec *self = (FloatCodec *)codec;
    codec->decode = decode_float;
    codec->encode = encode_float;
    if (codec->traits & TRAIT_HASHABLE) {
        codec->decode = decode_key;
        self->nans = PyDict_New();
        return status_of(self->nans);
    }
    if (codec->traits & TRAIT_SHORT_LIVED) {
        codec->decode = decode_reusing;
    }
    return OK;
}

static void release(Codec *codec) {
    FloatCodec *self = (FloatCodec *)codec;
    Py_XDECREF(self->spare);
    Py_XDECREF(self->nans);
}

const CodecFamily FLOAT_CODECS = {sizeof(FloatCodec), prepare, release};
