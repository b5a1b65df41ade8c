/* UUID, IPv4 and IPv6: each is a Python class around one int. Their __init__ only parses and
 * checks, so decoding sets the attributes directly.
 * maker: the class. names: its attributes, the int first. helper: the second attribute's value. */
#include "chudf/values/families.h"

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
    const Type *type = codec->type;
    uint8_t bytes[16];
    reorder(type, cursor_take(at, type->width), bytes);
    PyTypeObject *class = (PyTypeObject *)codec->maker;
    OWNED number = int_from_bytes(bytes, type->width, false);
    OWNED object = number ? class->tp_alloc(class, 0) : NULL;
    if (!object || PyObject_GenericSetAttr(object, PyTuple_GET_ITEM(codec->names, 0), number) < 0)
        return NULL;
    if (type->kind != TYPE_IPV4 &&
        PyObject_GenericSetAttr(object, PyTuple_GET_ITEM(codec->names, 1), codec->helper) < 0)
        return NULL;
    return disown(&object);
}

static PyObject *as_instance(Codec *codec, PyObject *value) {
    if (LIKELY(PyObject_TypeCheck(value, (PyTypeObject *)codec->maker)))
        return Py_NewRef(value);
    if (codec->type->kind == TYPE_IPV6) {
        /* ClickHouse, too, reads an IPv4 address as the IPv6 address that maps it. */
        bool is_text = PyUnicode_Check(value);
        if (is_text ? PyUnicode_FindChar(value, ':', 0, PY_SSIZE_T_MAX, 1) == -1
                    : is_python_class(value, "IPv4Address"))
            return PyObject_CallFunction(codec->maker, "N",
                                         PyUnicode_FromFormat("::ffff:%S", value));
    }
    return PyUnicode_Check(value) ? PyObject_CallOneArg(codec->maker, value) : NULL;
}

static Status encode_identifier(Codec *codec, PyObject *value, Buffer *out) {
    const Type *type = codec->type;
    uint8_t bytes[16];
    OWNED object = as_instance(codec, value);
    OWNED number = object ? PyObject_GetAttr(object, PyTuple_GET_ITEM(codec->names, 0)) : NULL;
    if (!number || !PyLong_Check(number) || !int_to_bytes(number, bytes, type->width, false))
        return does_not_fit(codec, value, NULL);
    if (type->kind == TYPE_IPV6) {
        OWNED scope = PyObject_GetAttr(object, PyTuple_GET_ITEM(codec->names, 1));
        if (scope != Py_None)
            return does_not_fit(codec, value, "it has a scope");
    }
    reorder(type, bytes, buffer_extend(out, type->width));
    return OK;
}

Status identifier_prepare(Codec *codec, const Form *Py_UNUSED(form)) {
    bool is_uuid = codec->type->kind == TYPE_UUID;
    codec->decode = decode_identifier;
    codec->encode = encode_identifier;
    codec->names = Py_BuildValue("(NN)", PyUnicode_InternFromString(is_uuid ? "int" : "_ip"),
                                 PyUnicode_InternFromString(is_uuid ? "is_safe" : "_scope_id"));
    TRY(status_of(codec->names));
    if (!is_uuid) {
        codec->helper = Py_NewRef(Py_None);
        codec->maker = python_import("ipaddress", codec->type->kind == TYPE_IPV4 ? "IPv4Address"
                                                                                 : "IPv6Address");
        return status_of(codec->maker);
    }
    OWNED safety = python_import("uuid", "SafeUUID");
    codec->helper = safety ? PyObject_GetAttrString(safety, "unknown") : NULL;
    codec->maker = codec->helper ? python_import("uuid", "UUID") : NULL;
    return status_of(codec->maker);
}
