/* Dynamic. */
#include "chudf/values/families.h"

#include "chudf/base/table.h"
#include "chudf/types/binary.h"
#include "chudf/values/type_handle.h"

typedef struct DynamicCodec {
    Codec base;
    Table members;         /* A Codec for each type met so far. */
    PyObject *object_type; /* Inside JSON, the name of the type that nested objects get. */
} DynamicCodec;

static _Thread_local int nesting;

Status nesting_enter(int levels) {
    if (nesting + levels > MAX_NESTING)
        return REFUSE("the value's nesting is over the limit of %d", MAX_NESTING);
    nesting += levels;
    return OK;
}

void nesting_leave(int levels) { nesting -= levels; }

void dynamic_put_in_json(Codec *codec, PyObject *object_type) {
    ((DynamicCodec *)codec)->object_type = Py_NewRef(object_type);
}

static COLD Codec *add_member(DynamicCodec *self, const Type *type, Slice key) {
    Codec *member = codec_new(type, NULL, lasting_traits(&self->base));
    /* Making a converter can run Python code, during which another thread may add the same one. */
    Codec *earlier = member ? table_get(&self->members, key) : NULL;
    if (!member || earlier) {
        codec_free(member);
        return earlier;
    }
    /* The items of a mixed array are still inside the JSON value. */
    Codec *element = member;
    while (element->type->kind == TYPE_ARRAY)
        element = element->children[0];
    if (self->object_type && element->type->kind == TYPE_DYNAMIC)
        dynamic_put_in_json(element, self->object_type);
    table_put(&self->members, key, member);
    return member;
}

static Codec *member_codec(Codec *codec, const Type *type) {
    DynamicCodec *self = (DynamicCodec *)codec;
    Slice key = {(const uint8_t *)&type, sizeof type};
    Codec *member = table_get(&self->members, key);
    return LIKELY(member) ? member : add_member(self, type, key);
}

static PyObject *decode_dynamic(Codec *codec, Cursor *at) {
    const Type *type = type_take_binary(at);
    if (type->kind == TYPE_NOTHING)
        Py_RETURN_NONE;
    Codec *member = member_codec(codec, type);
    return member ? decode_member(codec, member, type, at) : NULL;
}

static const Type *infer_type(Codec *codec, PyObject *value) {
    DynamicCodec *self = (DynamicCodec *)codec;
    static const Type *text, *integer, *real, *boolean;
    if (!text) {
        text = type_named(slice_of("String"));
        integer = type_named(slice_of("Int64"));
        real = type_named(slice_of("Float64"));
        boolean = type_named(slice_of("Bool"));
    }
    int64_t number;
    if (PyUnicode_CheckExact(value))
        return text;
    if (PyLong_CheckExact(value) && int_read_short(value, &number))
        return integer;
    if (PyFloat_CheckExact(value))
        return real;
    if (PyBool_Check(value))
        return boolean;
    OWNED type = python_call("chudf._values.members", "dynamic_type", "(OO)", value,
                             self->object_type ? self->object_type : Py_None);
    return type ? type_from_object(type) : NULL;
}

static Status encode_dynamic(Codec *codec, PyObject *value, Buffer *out) {
    const Type *type;
    OWNED inner = NULL;
    TRY(untag(value, &type, &inner));
    if (is_null(type ? inner : value)) {
        buffer_put_byte(out, CODE_NOTHING);
        return OK;
    }
    if (type && (type_holds_null(type) || type->kind == TYPE_NOTHING))
        return REFUSE("Dynamic has no member %.200s; tag the value's own type", type->name);
    if (!type)
        type = infer_type(codec, value);
    Codec *member = type ? member_codec(codec, type) : NULL;
    TRY(status_of(member));
    TRY(nesting_enter(type->depth));
    buffer_put_slice(out, type->encoding);
    Status status = codec_encode(member, inner ? inner : value, out);
    nesting_leave(type->depth);
    return status;
}

static void free_member(void *codec) { codec_free(codec); }

static Status prepare(Codec *codec, const Form *Py_UNUSED(form)) {
    codec->decode = decode_dynamic;
    codec->encode = encode_dynamic;
    return OK;
}

static void release(Codec *codec) {
    DynamicCodec *self = (DynamicCodec *)codec;
    table_free(&self->members, free_member);
    Py_XDECREF(self->object_type);
}

const CodecFamily DYNAMIC_CODECS = {sizeof(DynamicCodec), prepare, release};
