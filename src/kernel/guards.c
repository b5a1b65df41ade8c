/* Proves that a kernel's copy of the globals is current. Each test is by identity, against objects
 * that the kernel keeps alive, so no Python code runs. */
#include "chudf/kernel/loader.h"

/* A guard is (holder, name, value). With no value, the dict must lack that name. */
static bool guard_holds(PyObject *guard) {
    PyObject *holder = PyTuple_GET_ITEM(guard, 0);
    PyObject *name = PyTuple_GET_ITEM(guard, 1);
    PyObject *expected = PyTuple_GET_SIZE(guard) > 2 ? PyTuple_GET_ITEM(guard, 2) : NULL;
    if (PyDict_Check(holder))
        return PyDict_GetItem(holder, name) == expected;
    OWNED found = PyObject_GetAttr(holder, name);
    return found == expected;
}

static bool dict_is_unchanged(PyObject *dict, PyObject **items, Py_ssize_t count) {
    if (2 * PyDict_GET_SIZE(dict) != count)
        return false;
    PyObject *key, *value;
    for (Py_ssize_t position = 0; PyDict_Next(dict, &position, &key, &value); items += 2)
        if (key != items[0] || value != items[1])
            return false;
    return true;
}

static bool set_is_unchanged(PyObject *set, PyObject **items, Py_ssize_t count) {
    OWNED iterator = PySet_GET_SIZE(set) == count ? PyObject_GetIter(set) : NULL;
    for (Py_ssize_t i = 0; iterator && i < count; i++) {
        OWNED item = PyIter_Next(iterator);
        if (item != items[i])
            return false;
    }
    return iterator != NULL;
}

static bool is_unchanged(PyObject *watch) {
    PyObject *container = PyTuple_GET_ITEM(watch, 0);
    PyObject **items = PySequence_Fast_ITEMS(PyTuple_GET_ITEM(watch, 1));
    Py_ssize_t count = PyTuple_GET_SIZE(PyTuple_GET_ITEM(watch, 1));
    if (PyDict_CheckExact(container))
        return dict_is_unchanged(container, items, count);
    if (!PyList_CheckExact(container))
        return set_is_unchanged(container, items, count);
    return PyList_GET_SIZE(container) == count &&
           (count == 0 || memcmp(PySequence_Fast_ITEMS(container), items,
                                 (size_t)count * sizeof(PyObject *)) == 0);
}

static bool holds_for_all(PyObject *list, bool (*holds)(PyObject *)) {
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(list); i++) {
        if (!holds(PyList_GET_ITEM(list, i))) {
            PyErr_Clear();
            return false;
        }
    }
    return true;
}

bool kernel_is_current(const Kernel *kernel) {
    return kernel->guards && holds_for_all(kernel->guards, guard_holds) &&
           holds_for_all(kernel->watched, is_unchanged);
}
