/* Nullable and Nothing. */
#include "chudf/values/families.h"

static PyObject *decode_nullable(Codec *codec, Cursor *at) {
    return cursor_byte(at) ? Py_NewRef(Py_None) : codec_decode(codec->children[0], at);
}

static Status encode_nullable(Codec *codec, PyObject *value, Buffer *out) {
    bool null = is_null(value);
    buffer_put_byte(out, null);
    return null ? OK : codec_encode(codec->children[0], value, out);
}

static Status prepare_nullable(Codec *codec, const Form *form) {
    codec->decode = decode_nullable;
    codec->encode = encode_nullable;
    return prepare_children(codec, form, codec->traits, codec->traits);
}

static PyObject *decode_nothing(Codec *Py_UNUSED(codec), Cursor *Py_UNUSED(at)) { Py_RETURN_NONE; }

static Status encode_nothing(Codec *codec, PyObject *value, Buffer *Py_UNUSED(out)) {
    return is_null(value) ? OK : does_not_fit(codec, value, NULL);
}

static Status prepare_nothing(Codec *codec, const Form *Py_UNUSED(form)) {
    codec->decode = decode_nothing;
    codec->encode = encode_nothing;
    return OK;
}

const CodecFamily NULLABLE_CODECS = {sizeof(Codec), prepare_nullable, NULL};

const CodecFamily NOTHING_CODECS = {sizeof(Codec), prepare_nothing, NULL};
