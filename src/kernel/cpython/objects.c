#include "chudf/kernel/host.h"

#include "chudf/kernel/floats.h"
#include "chudf/kernel/objects.h"

PyObject *host_hold(PyObject *object) {
    bool is_held = object && PyList_Append(host.held, object) == 0;
    Py_XDECREF(object);
    require_success(is_held);
    return object;
}

void rt_release_objects(void) {
    Py_ssize_t count = host.keeping ? 0 : PyList_GET_SIZE(host.held);
    if (count == 0)
        return;
    /* The list keeps its memory for the next row. */
    Py_SET_SIZE(host.held, 0);
    for (Py_ssize_t i = 0; i < count; i++)
        Py_DECREF(((PyListObject *)host.held)->ob_item[i]);
}

Object rt_class(ObjectClass class) {
    static PyTypeObject *const classes[] = {
        [CLASS_BOOL] = &PyBool_Type,   [CLASS_INT] = &PyLong_Type,
        [CLASS_FLOAT] = &PyFloat_Type, [CLASS_STR] = &PyUnicode_Type,
        [CLASS_BYTES] = &PyBytes_Type, [CLASS_TUPLE] = &PyTuple_Type,
        [CLASS_LIST] = &PyList_Type,   [CLASS_DICT] = &PyDict_Type,
        [CLASS_SET] = &PySet_Type,     [CLASS_FROZENSET] = &PyFrozenSet_Type,
    };
    return class == CLASS_NONE ? Py_TYPE(Py_None) : classes[class];
}

Object rt_class_of(Object object) { return Py_TYPE((PyObject *)object); }

Wide rt_unbox_int(Object object) {
    int overflow;
    int64_t small;
    if (int_read_short(object, &small))
        return small;
    small = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (!overflow)
        return small;
    int64_t high =
        PyLong_AsLongLongAndOverflow(host_hold(PyNumber_Rshift(object, rt_box_int(64))), &overflow);
    rt_require(!overflow);
    return WIDE((uint64_t)high, PyLong_AsUnsignedLongLongMask(object));
}

double rt_unbox_float(Object object) { return PyFloat_AS_DOUBLE((PyObject *)object); }

/* Copying short text is faster than keeping its object. */
static Str text_of(PyObject *owner, const void *data, Py_ssize_t size, Py_ssize_t length) {
    enum { LONGEST_COPY = 256 };
    if (size > LONGEST_COPY) {
        rt_require(size <= MOST_ITEMS);
        arena_keep(owner, Py_REFCNT(owner) > 1 ? sizeof(Object) : (size_t)size);
        return (Str){data, (uint32_t)size, (uint32_t)length};
    }
    uint8_t *copy = rt_reserve((size_t)size + 1);
    slice_copy_to(copy, (Slice){data, (size_t)size});
    rt.top += size;
    return (Str){copy, (uint32_t)size, (uint32_t)length};
}

Str rt_unbox_str(Object object) {
    Py_ssize_t size;
    const char *data = PyUnicode_AsUTF8AndSize(object, &size);
    if (!data)
        host_hold(NULL);
    return text_of(object, data, size, PyUnicode_GET_LENGTH((PyObject *)object));
}

Str rt_unbox_bytes(Object object) {
    PyObject *bytes = object;
    return text_of(bytes, PyBytes_AS_STRING(bytes), PyBytes_GET_SIZE(bytes),
                   PyBytes_GET_SIZE(bytes));
}

Object rt_box_none(void) { return Py_None; }

Object rt_box_bool(bool value) { return value ? Py_True : Py_False; }

Object rt_box_int(Wide value) {
    if (rt_is_narrow(value))
        return host_hold(PyLong_FromLongLong((int64_t)value));
    PyObject *high = host_hold(PyNumber_Lshift(rt_box_int(value >> 64), rt_box_int(64)));
    return host_hold(PyNumber_Or(high, host_hold(PyLong_FromUnsignedLongLong((uint64_t)value))));
}

Object rt_box_float(double value) { return host_hold(PyFloat_FromDouble(rt_number(value))); }

Object rt_box_str(Str text) {
    return host_hold(PyUnicode_DecodeUTF8((const char *)text.data, text.size, NULL));
}

Object rt_box_bytes(Str bytes) {
    return host_hold(PyBytes_FromStringAndSize((const char *)bytes.data, bytes.size));
}

Object rt_box_items(const List *objects, bool as_tuple) {
    PyObject *sequence =
        host_hold(as_tuple ? PyTuple_New(objects->size) : PyList_New(objects->size));
    for (int32_t i = 0; i < objects->size; i++)
        PySequence_Fast_ITEMS(sequence)[i] = Py_NewRef((PyObject *)ITEM(Object, objects, i));
    return sequence;
}

Object rt_box_tuple(size_t count, const Object *items) {
    return rt_box_items(&(List){(void *)items, (int32_t)count, SHARED}, true);
}

Object rt_call(Object function, size_t count, const Object *arguments) {
    return host_hold(PyObject_Vectorcall(function, (PyObject *const *)arguments, count, NULL));
}

Object rt_call_with_keywords(Object function, size_t count, const Object *arguments, Object names) {
    return host_hold(PyObject_Vectorcall(function, (PyObject *const *)arguments, count, names));
}

Object rt_call_method(Object name, size_t count, const Object *arguments) {
    return host_hold(PyObject_VectorcallMethod(name, (PyObject *const *)arguments, count, NULL));
}

Object rt_format(Object value, Object specification) {
    return host_hold(PyObject_Format(value, specification));
}
