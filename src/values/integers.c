/* Int8 to UInt256, Interval and Bool. */
#include "chudf/values/families.h"

typedef struct IntegerCodec {
    Codec base;
    PyObject *spare; /* The last row's int, to reuse. */
} IntegerCodec;

PyObject *integer_decode(Codec *codec, Cursor *at) {
    const Type *type = codec->type;
    if (type->width > 8)
        return int_from_bytes(cursor_take(at, type->width), type->width, type->is_signed);
    int64_t value = take_integer(type, at);
    return type->is_signed ? PyLong_FromLongLong(value)
                           : PyLong_FromUnsignedLongLong((uint64_t)value);
}

static ALWAYS_INLINE uint64_t take_magnitude(Cursor *at, size_t width, bool is_signed,
                                             bool *negative) {
    const uint8_t *bytes = cursor_take(at, width);
    int64_t value = is_signed ? load_signed(bytes, width) : (int64_t)load_unsigned(bytes, width);
    *negative = is_signed && value < 0;
    return *negative ? 0 - (uint64_t)value : (uint64_t)value;
}

static ALWAYS_INLINE PyObject *take_reusing(PyObject **spare, Cursor *at, size_t width,
                                            bool is_signed) {
    bool negative;
    uint64_t magnitude = take_magnitude(at, width, is_signed, &negative);
    return int_from_spare(spare, magnitude, negative);
}

static PyObject *decode_reusing(Codec *codec, Cursor *at) {
    IntegerCodec *self = (IntegerCodec *)codec;
    return take_reusing(&self->spare, at, codec->type->width, codec->type->is_signed);
}

static PyObject *decode_uint64_reusing(Codec *codec, Cursor *at) {
    IntegerCodec *self = (IntegerCodec *)codec;
    return take_reusing(&self->spare, at, 8, false);
}

static ALWAYS_INLINE bool take_each(PyObject **spares, Cursor *at, PyObject **items, size_t count,
                                    size_t width, bool is_signed) {
    Cursor next = cursor_take(at, count * width);
    for (size_t i = 0; i < count; i++) {
        bool negative;
        uint64_t magnitude = take_magnitude(&next, width, is_signed, &negative);
        if (LIKELY(item_is_spare(items[i], spares[i]) && magnitude > LARGEST_SHARED_INT)) {
            int_rewrite(items[i], magnitude, negative);
            continue;
        }
        Py_CLEAR(items[i]);
        items[i] = int_from_spare(&spares[i], magnitude, negative);
        if (UNLIKELY(!items[i]))
            return false;
    }
    return true;
}

bool integers_decode(const Type *type, PyObject **spares, Cursor *at, PyObject **items,
                     size_t count) {
    if (type->width == 8 && !type->is_signed)
        return take_each(spares, at, items, count, 8, false);
    if (type->width == 8)
        return take_each(spares, at, items, count, 8, true);
    return take_each(spares, at, items, count, type->width, type->is_signed);
}

/* The int that a value equals: by __index__, or as a whole float or Decimal. NULL if none. */
static PyObject *whole_number(PyObject *value) {
    if (class_kind(value) == CLASS_NUMPY_BOOL)
        return PyLong_FromLong(PyObject_IsTrue(value));
    if (is_integral(value))
        return PyNumber_Index(value);
    /* float() rules out a number such as Decimal("1e999999999"), whose int() would take hours. */
    if (!is_real_number(value) || !isfinite(PyFloat_AsDouble(value)) || PyErr_Occurred())
        return NULL;
    OWNED whole = PyNumber_Long(value);
    return whole && PyObject_RichCompareBool(value, whole, Py_EQ) == 1 ? disown(&whole) : NULL;
}

static COLD Status encode_any(Codec *codec, PyObject *value, Buffer *out) {
    const Type *type = codec->type;
    OWNED number = whole_number(value);
    if (number &&
        int_to_bytes(number, buffer_extend(out, type->width), type->width, type->is_signed))
        return OK;
    return unwrap_or_refuse(codec, value, out);
}

static __attribute__((noinline)) Status encode_long(Codec *codec, PyObject *value, Buffer *out) {
    const Type *type = codec->type;
    int64_t number;
    if (!PyLong_CheckExact(value) || type->width != 8)
        return encode_any(codec, value, out);
    number = type->is_signed ? PyLong_AsLongLong(value) : (int64_t)PyLong_AsUnsignedLong(value);
    if (number == -1 && PyErr_Occurred())
        return does_not_fit(codec, value, NULL);
    buffer_put_integer(out, (uint64_t)number, 8);
    return OK;
}

Status integer_encode(Codec *codec, PyObject *value, Buffer *out) {
    const Type *type = codec->type;
    int64_t number;
    if (UNLIKELY(!PyLong_CheckExact(value) || type->width > 8 || !int_read_short(value, &number) ||
                 !integer_fits(type, number)))
        return encode_long(codec, value, out);
    buffer_put_integer(out, (uint64_t)number, type->width);
    return OK;
}

static Status prepare_integer(Codec *codec, const Form *Py_UNUSED(form)) {
    const Type *type = codec->type;
    codec->decode = integer_decode;
    codec->encode = integer_encode;
    if (codec->traits & TRAIT_SHORT_LIVED && type->width <= 8) {
        codec->decode =
            type->width == 8 && !type->is_signed ? decode_uint64_reusing : decode_reusing;
    }
    return OK;
}

static void release(Codec *codec) {
    IntegerCodec *self = (IntegerCodec *)codec;
    Py_XDECREF(self->spare);
}

const CodecFamily INTEGER_CODECS = {sizeof(IntegerCodec), prepare_integer, release};

/* ClickHouse passes a UInt8 for a Bool without a cast, so any byte but 0 is true, as it is
 * there. */
static PyObject *decode_bool(Codec *Py_UNUSED(codec), Cursor *at) {
    return Py_NewRef(cursor_byte(at) ? Py_True : Py_False);
}

static Status encode_bool(Codec *codec, PyObject *value, Buffer *out) {
    int64_t bit = value == Py_True;
    if (UNLIKELY(!PyBool_Check(value))) {
        bool is_whole = is_integral(value) || class_kind(value) == CLASS_NUMPY_BOOL;
        OWNED number = is_whole ? whole_number(value) : NULL;
        if (!number || !int_read_short(number, &bit) || bit < 0 || bit > 1)
            return unwrap_or_refuse(codec, value, out);
    }
    buffer_put_byte(out, (uint8_t)bit);
    return OK;
}

static Status prepare_bool(Codec *codec, const Form *Py_UNUSED(form)) {
    codec->decode = decode_bool;
    codec->encode = encode_bool;
    return OK;
}

const CodecFamily BOOL_CODECS = {sizeof(Codec), prepare_bool, NULL};
