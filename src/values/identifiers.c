/* UUID, IPv4 and IPv6: each is a Python class around one int. Their __init__ only parses and
 * checks, so decoding sets the attributes directly. */
#include "chudf/values/families.h"

typedef struct IdentifierCodec {
    Codec base;
    PyObject *class;
    PyObject *number_name; /* The attribute that holds the int. */
    PyObject *extra_name;  /* The only other one: a UUID's is_safe, or an IPv6 address's scope. */
    PyObject *extra_value;
} IdentifierCodec;

/* Between the wire's order and a little-endian int, in either direction. */
static void reorder(const Type *type, const uint8_t *from, uint8_t *to) {
    if (type->kind == TYPE_UUID) { /* Two little-endian halves, the high one first. */
        memcpy(to, from + 8, 8);
        memcpy(to + 8, from, 8);
    } else {
        for (size_t i = 0; i < type->width; i++)
            to[i] = from[type->kind == TYPE_IPV6 ? type->width - 1 - i : i];
    }
}

static PyObject *decode_identifier(Codec *codec, Cursor *at) {
    IdentifierCodec *self = (IdentifierCodec *)codec;
    const Type *type = codec->type;
    uint8_t bytes[16];
    reorder(type, cursor_take(at, type->width), bytes);
    PyTypeObject *class = (PyTypeObject *)self->class;
    OWNED number = int_from_bytes(bytes, type->width, false);
    OWNED object = number ? class->tp_alloc(class, 0) : NULL;
    if (!object || PyObject_GenericSetAttr(object, self->number_name, number) < 0)
        return NULL;
    if (type->kind != TYPE_IPV4 &&
        PyObject_GenericSetAttr(object, self->extra_name, self->extra_value) < 0)
        return NULL;
    return disown(&object);
}

static bool is_ipv4(PyObject *value) {
    if (PyUnicode_Check(value))
        return PyUnicode_FindChar(value, ':', 0, PY_SSIZE_T_MAX, 1) == -1;
    OWNED class = python_import("ipaddress", "IPv4Address");
    return (PyObject *)Py_TYPE(value) == class;
}

static PyObject *as_instance(Codec *codec, PyObject *value) {
    IdentifierCodec *self = (IdentifierCodec *)codec;
    if (LIKELY(PyObject_TypeCheck(value, (PyTypeObject *)self->class)))
        return Py_NewRef(value);
    if (codec->type->kind == TYPE_IPV6) {
        /* ClickHouse, too, reads an IPv4 address as the IPv6 address that maps it. */
        if (is_ipv4(value))
            return PyObject_CallFunction(self->class, "N",
                                         PyUnicode_FromFormat("::ffff:%S", value));
    }
    return PyUnicode_Check(value) ? PyObject_CallOneArg(self->class, value) : NULL;
}

static Status encode_identifier(Codec *codec, PyObject *value, Buffer *out) {
    IdentifierCodec *self = (IdentifierCodec *)codec;
    const Type *type = codec->type;
    uint8_t bytes[16];
    OWNED object = as_instance(codec, value);
    OWNED number = object ? PyObject_GetAttr(object, self->number_name) : NULL;
    if (!number || !PyLong_Check(number) || !int_to_bytes(number, bytes, type->width, false))
        return unwrap_or_refuse(codec, value, out);
    if (type->kind == TYPE_IPV6) {
        OWNED scope = PyObject_GetAttr(object, self->extra_name);
        if (scope != Py_None)
            return does_not_fit(codec, value, "it has a scope");
    }
    reorder(type, bytes, buffer_extend(out, type->width));
    return OK;
}

static Status prepare(Codec *codec, const Form *Py_UNUSED(form)) {
    IdentifierCodec *self = (IdentifierCodec *)codec;
    bool is_uuid = codec->type->kind == TYPE_UUID;
    codec->decode = decode_identifier;
    codec->encode = encode_identifier;
    self->number_name = PyUnicode_InternFromString(is_uuid ? "int" : "_ip");
    self->extra_name = PyUnicode_InternFromString(is_uuid ? "is_safe" : "_scope_id");
    TRY(status_of(self->number_name && self->extra_name));
    if (!is_uuid) {
        self->extra_value = Py_NewRef(Py_None);
        self->class = python_import("ipaddress",
                                    codec->type->kind == TYPE_IPV4 ? "IPv4Address" : "IPv6Address");
        return status_of(self->class);
    }
    OWNED safety = python_import("uuid", "SafeUUID");
    self->extra_value = safety ? attribute_of(safety, "unknown") : NULL;
    self->class = self->extra_value ? python_import("uuid", "UUID") : NULL;
    return status_of(self->class);
}

static void release(Codec *codec) {
    IdentifierCodec *self = (IdentifierCodec *)codec;
    Py_XDECREF(self->class);
    Py_XDECREF(self->number_name);
    Py_XDECREF(self->extra_name);
    Py_XDECREF(self->extra_value);
}

const CodecFamily IDENTIFIER_CODECS = {sizeof(IdentifierCodec), prepare, release};
