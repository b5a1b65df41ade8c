/* Dynamic.
 * helper: inside JSON, the name of the type that nested objects get; else NULL. */
#include "chudf/values/families.h"

#include "chudf/base/limits.h"
#include "chudf/types/binary.h"
#include "chudf/values/type_handle.h"

static _Thread_local int nesting;

Status nesting_enter(int levels) {
    if (nesting + levels > MAX_NESTING)
        return REFUSE("the value's nesting is over the limit of %d", MAX_NESTING);
    nesting += levels;
    return OK;
}

void nesting_leave(int levels) { nesting -= levels; }

static Codec *member_codec(Codec *codec, const Type *type) {
    Slice key = {(const uint8_t *)&type, sizeof type};
    Codec *member = table_get(&codec->members, key);
    if (!member) {
        member = codec_new(type, NULL, lasting_traits(codec));
        if (!member)
            return NULL;
        table_put(&codec->members, key, member);
        /* The items of a mixed array are still inside the JSON value. */
        Codec *element = member;
        while (element->type->kind == TYPE_ARRAY)
            element = element->children[0];
        if (codec->helper && element->type->kind == TYPE_DYNAMIC)
            element->helper = Py_NewRef(codec->helper);
    }
    return member;
}

static PyObject *decode_dynamic(Codec *codec, Cursor *at) {
    const Type *type = type_take_binary(at);
    if (type->kind == TYPE_NOTHING)
        Py_RETURN_NONE;
    Codec *member = member_codec(codec, type);
    return member ? decode_member(codec, member, type, at) : NULL;
}

static const Type *infer_type(Codec *codec, PyObject *value) {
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
                             codec->helper ? codec->helper : Py_None);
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

Status dynamic_prepare(Codec *codec, const Form *Py_UNUSED(form)) {
    codec->decode = decode_dynamic;
    codec->encode = encode_dynamic;
    return OK;
}
