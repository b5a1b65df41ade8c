/* The functions behind literals and the text formats. */
#include "chudf/module/module.h"

#include "chudf/base/scanner.h"
#include "chudf/runtime/calls.h"
#include "chudf/runtime/exceptions.h"
#include "chudf/types/binary.h"
#include "chudf/types/layout.h"
#include "chudf/types/literal.h"
#include "chudf/values/type_handle.h"

/* Walks a Literal, making the nodes of chudf/_text/nodes.py. */
typedef struct Walk {
    Literal literal;
    size_t next;
    PyObject *word, *pairs, *cast;
} Walk;

static PyObject *take_node(Walk *walk);

static PyObject *take_pair(Walk *walk) {
    OWNED key = take_node(walk);
    OWNED value = key ? take_node(walk) : NULL;
    return value ? PyTuple_Pack(2, key, value) : NULL;
}

static PyObject *take_list(Walk *walk, size_t count, PyObject *(*take)(Walk *)) {
    OWNED list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *item = take(walk);
        if (!item)
            return NULL;
        PyList_SET_ITEM(list, (Py_ssize_t)i, item);
    }
    return disown(&list);
}

/* Takes over the reference to `content`, which may be NULL. */
static PyObject *wrap(PyObject *class, PyObject *content) {
    OWNED owned = content;
    return owned ? PyObject_CallOneArg(class, owned) : NULL;
}

static PyObject *take_content(Walk *walk, const LiteralNode *node) {
    switch (node->kind) {
    case LITERAL_WORD:
        return wrap(walk->word, text_from_bytes(literal_text(&walk->literal, node)));
    case LITERAL_STRING:
        return text_from_bytes(literal_text(&walk->literal, node));
    case LITERAL_ARRAY:
        return take_list(walk, node->size, take_node);
    case LITERAL_TUPLE:
        return wrap((PyObject *)&PyTuple_Type, take_list(walk, node->size, take_node));
    case LITERAL_MAP:
        return wrap(walk->pairs, take_list(walk, node->size / 2, take_pair));
    default:
        return Py_NewRef(Py_None);
    }
}

static PyObject *take_node(Walk *walk) {
    const LiteralNode *node = literal_node(&walk->literal, walk->next++);
    PyObject *content = take_content(walk, node);
    if (!content || !node->cast)
        return content;
    return PyObject_CallFunction(walk->cast, "NN", content, type_to_object(node->cast));
}

static Slice slice_of_bytes(PyObject *bytes) {
    return (Slice){(const uint8_t *)PyBytes_AS_STRING(bytes), (size_t)PyBytes_GET_SIZE(bytes)};
}

static PyObject *bytes_of(Slice slice) {
    return PyBytes_FromStringAndSize((const char *)slice.data, (Py_ssize_t)slice.size);
}

static PyObject *parse_literal(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Walk walk = {0};
    PyObject *text;
    if (!PyArg_ParseTuple(arguments, "SOOO", &text, &walk.word, &walk.pairs, &walk.cast))
        return NULL;
    Status status = literal_parse(slice_of_bytes(text), &walk.literal);
    PyObject *node = status == OK ? take_node(&walk) : raise_status(status);
    literal_free(&walk.literal);
    return node;
}

static PyObject *unescape(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *text;
    if (!PyArg_ParseTuple(arguments, "S", &text))
        return NULL;
    Scanner scanner = scanner_of(slice_of_bytes(text));
    Buffer content = {0};
    Status status = scanner_unescape_rest(&scanner, &content);
    PyObject *bytes = status == OK ? bytes_of(buffer_slice(&content)) : raise_status(status);
    buffer_free(&content);
    return bytes;
}

static PyObject *type_encoding(PyObject *Py_UNUSED(module), PyObject *object) {
    const Type *type = type_from_object(object);
    return type ? bytes_of(type->encoding) : NULL;
}

static PyObject *take_type(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *data;
    Py_ssize_t offset;
    if (!PyArg_ParseTuple(arguments, "Sn", &data, &offset))
        return NULL;
    Reader reader = reader_from_memory(slice_of_bytes(data));
    const Type *type = NULL;
    Status status = reader_skip(&reader, (size_t)offset);
    if (status == OK)
        status = type_read_binary(&reader, &type);
    if (status != OK)
        return raise_status(status);
    return Py_BuildValue("(Nn)", type_to_object(type), (Py_ssize_t)reader_offset(&reader));
}

static PyObject *default_value(PyObject *Py_UNUSED(module), PyObject *object) {
    const Type *type = type_from_object(object);
    if (!type)
        return NULL;
    Buffer value = {0};
    value_put_default(&value, type);
    PyObject *bytes = bytes_of(buffer_slice(&value));
    buffer_free(&value);
    return bytes;
}

static PyObject *count_values(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *object, *data;
    if (!PyArg_ParseTuple(arguments, "OS", &object, &data))
        return NULL;
    const Type *type = type_from_object(object);
    if (!type)
        return NULL;
    if (type->min_size == 0)
        return raise_status(FAIL(FAIL_USAGE, "rows of %s take no bytes to count", type->name));
    Reader reader = reader_from_memory(slice_of_bytes(data));
    size_t count = 0;
    for (; reader_available(&reader); count++) {
        Status status = value_check(&reader, type);
        if (status != OK)
            return raise_status(status);
    }
    return PyLong_FromSize_t(count);
}

PyMethodDef TEXT_FUNCTIONS[] = {
    {"parse_literal", parse_literal, METH_VARARGS, NULL},
    {"unescape", unescape, METH_VARARGS, NULL},
    {"type_encoding", type_encoding, METH_O, NULL},
    {"take_type", take_type, METH_VARARGS, NULL},
    {"default_value", default_value, METH_O, NULL},
    {"count_values", count_values, METH_VARARGS, NULL},
    {0},
};
