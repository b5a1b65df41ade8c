/* Proves that what a kernel has compiled in or copied is current. Each test is by identity, against
 * objects that the kernel keeps alive. */
#include "chudf/kernel/loader.h"

#include "chudf/kernel/outside.h"

static bool has_content(PyObject *container, PyObject *content) {
    PyObject **items = PySequence_Fast_ITEMS(content);
    Py_ssize_t count = PyTuple_GET_SIZE(content);
    if (rt_object_size(container) * (PyDict_Check(container) ? 2 : 1) != count)
        return false;
    if (PyList_Check(container))
        return count == 0 || memcmp((void *)list_items(container), (void *)items,
                                    (size_t)count * sizeof(PyObject *)) == 0;
    PyObject *key, *value;
    for (Py_ssize_t position = 0; container_next(container, &position, &key, &value);)
        if (key != *items++ || (value && value != *items++))
            return false;
    return true;
}

static bool guard_holds(PyObject *guard) {
    PyObject *holder = PyTuple_GET_ITEM(guard, 1), *name = PyTuple_GET_ITEM(guard, 2);
    PyObject *expected = PyTuple_GET_SIZE(guard) > 3 ? PyTuple_GET_ITEM(guard, 3) : NULL;
    OWNED found = NULL;
    switch ((Guarding)PyLong_AsLong(PyTuple_GET_ITEM(guard, 0))) {
    case GUARD_IN_DICT:
        holder = PyType_Check(holder) ? ((PyTypeObject *)holder)->tp_dict : holder;
        return PyDict_GetItem(holder, name) == expected;
    case GUARD_ATTRIBUTE:
        found = PyObject_GetAttr(holder, name);
        return found == expected;
    case GUARD_RESULT:
        found = PyObject_CallNoArgs(holder);
        return found && PyObject_RichCompareBool(found, expected, Py_EQ) == 1;
    case GUARD_OWN:
        found = own_attribute(holder, name);
        return found == expected;
    case GUARD_CLASS:
        return (PyObject *)Py_TYPE(holder) == expected;
    default:
        return expected && has_content(holder, expected);
    }
}

bool guards_hold(PyObject *guards) {
    for (Py_ssize_t i = 0; guards && i < PyList_GET_SIZE(guards); i++) {
        if (!guard_holds(PyList_GET_ITEM(guards, i))) {
            PyErr_Clear();
            return false;
        }
    }
    return guards != NULL;
}

bool kernel_is_current(const Kernel *kernel) {
    return !kernel->kept.is_spoiled && guards_hold(kernel->guards) &&
           guards_hold(kernel->kept.guards);
}
