/* String and FixedString. */
#include "chudf/values/families.h"

#include "chudf/base/limits.h"

static PyObject *bytes_object(Slice bytes) {
    return PyBytes_FromStringAndSize((const char *)bytes.data, (Py_ssize_t)bytes.size);
}

static PyObject *decode_text(Codec *Py_UNUSED(codec), Cursor *at) {
    return text_from_bytes(cursor_string(at));
}

static PyObject *decode_bytes(Codec *Py_UNUSED(codec), Cursor *at) {
    return bytes_object(cursor_string(at));
}

static Slice take_fixed(const Codec *codec, Cursor *at) {
    return (Slice){cursor_take(at, codec->type->width), codec->type->width};
}

static PyObject *decode_fixed_bytes(Codec *codec, Cursor *at) {
    return bytes_object(take_fixed(codec, at));
}

static PyObject *decode_fixed_text(Codec *codec, Cursor *at) {
    Slice bytes = take_fixed(codec, at);
    while (bytes.size > 0 && bytes.data[bytes.size - 1] == 0)
        bytes.size--;
    return text_from_bytes(bytes);
}

/* An array of numbers, truths or strings has a buffer too, but its author did not mean the bytes.
 */
static bool is_byte_format(const char *format) {
    const char *code = format + strspn(format, "@=<>!");
    return code[0] && !code[1] && strchr("Bbc", code[0]);
}

static COLD PyObject *copy_bytes_like(PyObject *value) {
    bool has_bytes = PyObject_CheckBuffer(value) && has_true_items(value);
    OWNED view = has_bytes ? PyMemoryView_FromObject(value) : NULL;
    const Py_buffer *layout = view ? PyMemoryView_GET_BUFFER(view) : NULL;
    if (!layout || layout->ndim != 1 || !is_byte_format(layout->format) ||
        has_attribute(value, "mask"))
        return NULL;
    return PyBytes_FromObject(view);
}

static inline bool bytes_of(PyObject *value, Slice *bytes, PyObject **owner) {
    if (LIKELY(PyUnicode_Check(value)))
        return text_bytes(value, bytes, owner);
    if (!PyBytes_Check(value))
        value = *owner = copy_bytes_like(value);
    if (value)
        *bytes =
            (Slice){(const uint8_t *)PyBytes_AS_STRING(value), (size_t)PyBytes_GET_SIZE(value)};
    return value != NULL;
}

static COLD Status encode_other(Codec *codec, PyObject *value, Buffer *out) {
    return PyUnicode_Check(value) ? does_not_fit(codec, value, "it has a lone surrogate")
                                  : unwrap_or_refuse(codec, value, out);
}

static __attribute__((noinline)) Status encode_any(Codec *codec, PyObject *value, Buffer *out) {
    OWNED owner = NULL;
    Slice bytes;
    if (UNLIKELY(!bytes_of(value, &bytes, &owner)))
        return encode_other(codec, value, out);
    if (UNLIKELY(bytes.size > MAX_VALUE_BYTES))
        return REFUSE("%zu bytes are over the limit of 1 GiB", bytes.size);
    buffer_put_string(out, bytes);
    return OK;
}

static Status encode_string(Codec *codec, PyObject *value, Buffer *out) {
    if (UNLIKELY(!PyUnicode_CheckExact(value) || !PyUnicode_IS_COMPACT_ASCII(value) ||
                 (size_t)PyUnicode_GET_LENGTH(value) >= 0x80))
        return encode_any(codec, value, out);
    buffer_put_string(out,
                      (Slice){PyUnicode_1BYTE_DATA(value), (size_t)PyUnicode_GET_LENGTH(value)});
    return OK;
}

static Status encode_utf8(Codec *codec, PyObject *value, Buffer *out) {
    if (LIKELY(PyUnicode_Check(value)))
        return encode_string(codec, value, out);
    if (is_wrapping_kind(class_kind(value)))
        return unwrap_or_refuse(codec, value, out);
    return REFUSE("%s is not a str, which the signature asks for", value_summary(value));
}

static Status encode_fixed(Codec *codec, PyObject *value, Buffer *out) {
    OWNED owner = NULL;
    Slice bytes;
    if (UNLIKELY(!bytes_of(value, &bytes, &owner)))
        return encode_other(codec, value, out);
    if (bytes.size > codec->type->width)
        return does_not_fit(codec, value, NULL);
    buffer_put_slice(out, bytes);
    buffer_put_zeros(out, codec->type->width - bytes.size);
    return OK;
}

static Status prepare(Codec *codec, const Form *form) {
    if (codec->type->kind == TYPE_STRING) {
        codec->decode = form->kind == FORM_BYTES ? decode_bytes : decode_text;
        codec->encode = form->kind == FORM_UTF8 ? encode_utf8 : encode_string;
    } else {
        codec->decode = form->kind == FORM_TEXT ? decode_fixed_text : decode_fixed_bytes;
        codec->encode = encode_fixed;
    }
    return OK;
}

const CodecFamily STRING_CODECS = {sizeof(Codec), prepare, NULL};
