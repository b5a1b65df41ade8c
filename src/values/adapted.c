/* A converter with Python functions around it: a form's `after` and `before`. */
#include "chudf/values/families.h"

#include "chudf/base/memory.h"

/* Its only child is the converter inside. Either function may be NULL. */
typedef struct AdaptedCodec {
    Codec base;
    PyObject *after;
    PyObject *before;
    PyObject *as_is; /* A tuple of the classes that need no `before`. */
} AdaptedCodec;

static PyObject *decode_adapted(Codec *codec, Cursor *at) {
    PyObject *after = ((AdaptedCodec *)codec)->after;
    OWNED value = codec_decode(codec->children[0], at);
    return value && after ? PyObject_CallOneArg(after, value) : disown(&value);
}

static PyObject *apply_before(Codec *codec, PyObject *value) {
    const AdaptedCodec *self = (AdaptedCodec *)codec;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(self->as_is); i++)
        if ((PyObject *)Py_TYPE(value) == PyTuple_GET_ITEM(self->as_is, i))
            return Py_NewRef(value);
    return self->before ? PyObject_CallOneArg(self->before, value) : Py_NewRef(value);
}

static Status encode_adapted(Codec *codec, PyObject *value, Buffer *out) {
    OWNED adapted = apply_before(codec, value);
    return adapted ? codec_encode(codec->children[0], adapted, out) : FAIL_FUNCTION;
}

bool codec_is_adapted(const Codec *codec) { return codec->encode == encode_adapted; }

Status adapted_encode_into(Codec *codec, PyObject *value, Buffer *outs, size_t stride) {
    OWNED adapted = apply_before(codec, value);
    return adapted ? tuple_encode_into(codec->children[0], adapted, outs, stride) : FAIL_FUNCTION;
}

static void release(Codec *codec) {
    Py_XDECREF(((AdaptedCodec *)codec)->after);
    Py_XDECREF(((AdaptedCodec *)codec)->before);
    Py_DECREF(((AdaptedCodec *)codec)->as_is);
}

Codec *adapted_codec_new(Codec *inner, const Form *form) {
    AdaptedCodec *self = NEW(AdaptedCodec, 1);
    *self = (AdaptedCodec){.base = {.decode = decode_adapted,
                                    .encode = encode_adapted,
                                    .type = inner->type,
                                    .children = NEW(Codec *, 1),
                                    .child_count = 1,
                                    .release = release},
                           .after = form->after,
                           .before = form->before,
                           .as_is = Py_NewRef(form->as_is)};
    Py_XINCREF(self->after);
    Py_XINCREF(self->before);
    self->base.children[0] = inner;
    return &self->base;
}
