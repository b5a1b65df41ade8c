#include "chudf/values/type_handle.h"

#include "chudf/base/table.h"

PyTypeObject type_handle_class = {
    TYPE_OBJECT_HEAD,
    .tp_name = "_chudf.Type",
    .tp_basicsize = sizeof(TypeHandle),
    .tp_flags = Py_TPFLAGS_DEFAULT,
};

PyObject *type_to_object(const Type *type) {
    static Table objects;
    Slice key = {(const uint8_t *)&type, sizeof type};
    TypeHandle *object = table_get(&objects, key);
    if (!object) {
        object = PyObject_New(TypeHandle, &type_handle_class);
        if (!object)
            return NULL;
        object->type = type;
        table_put(&objects, key, object);
    }
    return Py_NewRef((PyObject *)object);
}

const Type *type_from_object(PyObject *object) {
    if (Py_IS_TYPE(object, &type_handle_class))
        return ((TypeHandle *)object)->type;
    PyErr_SetString(PyExc_TypeError, "expected a _chudf.Type");
    return NULL;
}
