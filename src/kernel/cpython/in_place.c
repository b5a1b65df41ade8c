/* Reads CPython's own objects where they lie. A subclass is read as its builtin base. */
#include "chudf/kernel/host.h"

#include "chudf/kernel/outside.h"

/* A copy of this many items takes under a megabyte, and is checked in some microseconds. */
enum { MOST_COPIED_ITEMS = 10000, MOST_COPIED_DEPTH = 16 };

#define NAME(text, place) rt_name(rt_bytes((const uint8_t *)(text), sizeof(text) - 1), place)

static bool is_row(PyObject *object) { return PyList_Check(object) || PyTuple_Check(object); }

int64_t rt_object_size(Object container) {
    PyObject *object = container;
    if (is_row(object))
        return Py_SIZE(object);
    return PyDict_Check(object) ? PyDict_GET_SIZE(object) : PySet_GET_SIZE(object);
}

bool container_next(PyObject *container, Py_ssize_t *position, PyObject **key, PyObject **value) {
    *value = NULL;
    if (PyDict_Check(container))
        return PyDict_Next(container, position, key, value);
    if (!is_row(container))
        return set_next(container, position, key);
    if (*position >= Py_SIZE(container))
        return false;
    *key = PySequence_Fast_ITEMS(container)[(*position)++];
    return true;
}

PyObject *container_items(PyObject *container) {
    PyObject *items = PyTuple_New(rt_object_size(container) * (PyDict_Check(container) ? 2 : 1));
    PyObject *key, *value;
    for (Py_ssize_t at = 0, i = 0; items && container_next(container, &at, &key, &value);) {
        PyTuple_SET_ITEM(items, i++, Py_NewRef(key));
        if (value)
            PyTuple_SET_ITEM(items, i++, Py_NewRef(value));
    }
    return items;
}

/* What is left of the budget, which is negative if it does not suffice. */
static int64_t spend(PyObject *object, int64_t budget, int depth) {
    if (!is_row(object) && !PyDict_CheckExact(object) && !PyAnySet_CheckExact(object))
        return budget - 1;
    if (depth > MOST_COPIED_DEPTH || rt_object_size(object) > budget)
        return -1;
    PyObject *key, *value;
    for (Py_ssize_t at = 0; budget >= 0 && container_next(object, &at, &key, &value);) {
        budget = spend(key, budget, depth + 1);
        budget = value ? spend(value, budget, depth + 1) : budget;
    }
    return budget - 1;
}

bool rt_is_small(Object container) { return spend(container, MOST_COPIED_ITEMS, 0) >= 0; }

bool rt_is_bare_tuple(Object tuple, int64_t size) {
    PyObject *object = tuple;
    if (PyTuple_GET_SIZE(object) != size || Py_TYPE(object)->tp_dictoffset == 0)
        return PyTuple_GET_SIZE(object) == size;
    OWNED names = PyObject_GenericGetDict(object, NULL);
    return names && PyDict_GET_SIZE(names) == 0;
}

bool rt_is_opaque(Object object) { return object != Py_None && !PyBool_Check((PyObject *)object); }

bool rt_fits_wide(Object number) {
    int64_t small;
    return int_read_short(number, &small) || int_bit_length(number) < 8 * sizeof(Wide);
}

bool rt_has_no_surrogate(Object text) {
    if (PyUnicode_AsUTF8(text))
        return true;
    PyErr_Clear();
    return false;
}

static int take_referent(PyObject *referent, void *place) {
    *(PyObject **)place = referent;
    return 0;
}

Object rt_proxied_dict(Object proxy) {
    PyObject *mapping = NULL;
    if (Py_TYPE((PyObject *)proxy) == &PyDictProxy_Type)
        PyDictProxy_Type.tp_traverse(proxy, take_referent, (void *)&mapping);
    rt_require(mapping && PyDict_CheckExact(mapping));
    return mapping;
}

Object rt_union_members(Object object) {
    static Object name;
    if (!is_class_union(object))
        return NULL;
    OWNED members = PyObject_GetAttr(object, NAME("__args__", &name));
    require_success(members);
    return members; /* The union holds it. */
}

Object rt_item_at(Object items, int64_t index) {
    return PySequence_Fast_ITEMS((PyObject *)items)[index];
}

Object rt_object_slice(Object items, int64_t start, int64_t stop, int64_t step) {
    PyObject *slice = host_hold(PySlice_New(rt_box_int(start), rt_box_int(stop), rt_box_int(step)));
    PyTypeObject *class = PyList_Check((PyObject *)items) ? &PyList_Type : &PyTuple_Type;
    PyObject *part = host_hold(class->tp_as_mapping->mp_subscript(items, slice));
    arena_keep(part, (size_t)Py_SIZE(part) * sizeof(Object));
    rt_release_objects();
    return part;
}

Object rt_object_lookup(Object table, Object key) {
    PyObject *found;
    if (PyDict_Check((PyObject *)table))
        found = PyDict_GetItemWithError(table, key);
    else
        found = PySet_Contains(table, key) == 1 ? table : NULL;
    if (!found && PyErr_Occurred())
        host_hold(NULL);
    rt_release_objects();
    return found;
}

bool rt_object_next(Object table, int64_t size, int64_t *position, Object *key, Object *value) {
    rt_require(rt_object_size(table) == size);
    return container_next(table, position, (PyObject **)key, (PyObject **)value);
}

Object rt_builtin_value(Object object) {
    PyObject *value = object;
    if (PyLong_Check(value))
        return host_hold(PyLong_Type.tp_as_number->nb_positive(value));
    if (PyFloat_Check(value))
        return host_hold(PyFloat_FromDouble(PyFloat_AS_DOUBLE(value)));
    if (PyBytes_Check(value))
        return host_hold(
            PyBytes_FromStringAndSize(PyBytes_AS_STRING(value), PyBytes_GET_SIZE(value)));
    return PyUnicode_Check(value) ? host_hold(PyUnicode_FromObject(value)) : value;
}

static bool is_declared_slot(PyObject *member) { return Py_TYPE(member) == &PyMemberDescr_Type; }

/* Asking for an instance's __dict__ would make it one, and so cost memory for each that is read. */
PyObject *own_attribute(PyObject *object, PyObject *name) {
    PyObject *member = class_member(Py_TYPE(object), name), *value;
    if (!member || is_declared_slot(member) || PyFunction_Check(member) ||
        !Py_TYPE(member)->tp_descr_get) {
        value = PyObject_GenericGetAttr(object, name);
    } else {
        OWNED names = PyObject_GenericGetDict(object, NULL);
        value = names ? PyDict_GetItemWithError(names, name) : NULL;
        Py_XINCREF(value);
    }
    PyErr_Clear();
    bool is_bound = value && PyMethod_Check(value) && PyMethod_GET_SELF(value) == object;
    if (value && (is_bound ? PyMethod_GET_FUNCTION(value) : value) == member)
        Py_CLEAR(value);
    return value;
}

/* Such a class may still have a __getattr__, for the names that this does not find. */
static bool has_generic_lookup(PyTypeObject *class) {
    static Object place;
    Object name = NAME("__getattribute__", &place);
    return PyType_HasFeature(class, Py_TPFLAGS_HEAPTYPE) &&
           class_member(class, name) == class_member(&PyBaseObject_Type, name);
}

Object rt_attribute(Object object, Object name) {
    PyTypeObject *class = Py_TYPE((PyObject *)object);
    if (class == &PyModule_Type) {
        PyObject *value = PyDict_GetItem(PyModule_GetDict(object), name);
        rt_require(value);
        return value;
    }
    PyObject *member = class_member(class, name);
    bool has_fallback = class->tp_getattro != PyObject_GenericGetAttr;
    if (has_fallback && !has_generic_lookup(class)) {
        /* Its own lookup would make an exception for each name that this thread has not set. */
        static Object dict_name;
        rt_require(!member && strcmp(class->tp_name, "_thread._local") == 0);
        PyObject *names = host_hold(PyObject_GetAttr(object, NAME("__dict__", &dict_name)));
        return rt_object_lookup(names, name);
    }
    rt_require(!member || is_declared_slot(member) || !Py_TYPE(member)->tp_descr_get);
    rt_require(!scratch_is_pending(object));
    PyObject *value =
        has_fallback ? PyObject_GenericGetAttr(object, name) : attribute_if_any(object, name);
    require_success(value || !PyErr_Occurred());
    /* Mostly the instance holds it. A number in a C struct is made for each read. */
    if (value && Py_REFCNT(value) == 1)
        rt_hold_object(host_hold(value));
    else
        Py_XDECREF(value);
    rt_release_objects();
    return value;
}

bool rt_is_instance(Object object, Object class) {
    static Object name;
    PyTypeObject *own = Py_TYPE((PyObject *)object);
    if (PyType_IsSubtype(own, class))
        return true;
    /* A metaclass may know more subclasses, and a proxy may claim another class. */
    NAME("__class__", &name);
    rt_require(PyType_CheckExact((PyObject *)class) &&
               class_member(own, name) == class_member(&PyBaseObject_Type, name) &&
               (own->tp_getattro == PyObject_GenericGetAttr || own == &PyModule_Type ||
                own == &PyType_Type));
    return false;
}

bool rt_object_truth(Object object) {
    const PyTypeObject *class = Py_TYPE((PyObject *)object);
    rt_require(!(class->tp_as_number && class->tp_as_number->nb_bool) &&
               !(class->tp_as_mapping && class->tp_as_mapping->mp_length) &&
               !(class->tp_as_sequence && class->tp_as_sequence->sq_length));
    return true;
}

bool rt_equals_only_itself(Object object) {
    const PyTypeObject *class = object ? Py_TYPE((PyObject *)object) : NULL;
    return class && class->tp_richcompare == PyBaseObject_Type.tp_richcompare &&
           class->tp_hash == PyBaseObject_Type.tp_hash;
}

Object rt_make_name(Str text, Object *place) {
    PyObject *name = Py_NewRef((PyObject *)rt_box_str(text));
    PyUnicode_InternInPlace(&name);
    return *place = name;
}
