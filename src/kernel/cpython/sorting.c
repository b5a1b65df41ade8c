/* Lets list.sort order a kernel's items, through objects that stand for their keys. */
#include "chudf/kernel/host.h"

#include "chudf/kernel/lists.h"

#include <string.h>

/* It lies in the arena, with one reference that is never given up. */
typedef struct Proxy {
    PyObject head;
    Before before;
    const void *key;
} Proxy;

/* A hand-back must not jump through CPython, so it leaves as an exception. */
static PyObject *compare(PyObject *a, PyObject *b, int operation) {
    (void)operation;
    if (_setjmp(host.hand_back))
        return PyErr_NoMemory();
    return PyBool_FromLong(((Proxy *)a)->before(((Proxy *)a)->key, ((Proxy *)b)->key));
}

static PyTypeObject proxy_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "_chudf.SortKey",
    .tp_basicsize = sizeof(Proxy),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_richcompare = compare,
};

static bool sort_proxies(PyObject *order) {
    jmp_buf outer;
    memcpy(outer, host.hand_back, sizeof outer);
    bool is_sorted = PyList_Sort(order) == 0;
    memcpy(host.hand_back, outer, sizeof outer);
    return is_sorted;
}

void rt_sort_as_cpython(List *list, size_t width, const List *keys, size_t key_width,
                        Before before) {
    size_t count = (size_t)list->size;
    Proxy *proxies = rt_allocate(count * sizeof(Proxy));
    uint8_t *sorted = rt_allocate(count * width);
    PyObject *order = PyType_Ready(&proxy_type) == 0 ? PyList_New((Py_ssize_t)count) : NULL;
    for (size_t i = 0; order && i < count; i++) {
        proxies[i] = (Proxy){.before = before, .key = (const uint8_t *)keys->items + i * key_width};
        PyObject_Init(&proxies[i].head, &proxy_type);
        Py_INCREF(&proxies[i].head);
        PyList_SET_ITEM(order, i, &proxies[i].head);
    }
    bool is_sorted = order && sort_proxies(order);
    for (size_t i = 0; is_sorted && i < count; i++) {
        size_t from = (size_t)((Proxy *)PyList_GET_ITEM(order, i) - proxies);
        memcpy(sorted + i * width, (const uint8_t *)list->items + from * width, width);
    }
    Py_XDECREF(order);
    PyErr_Clear();
    rt_require(is_sorted);
    memcpy(list->items, sorted, count * width);
}
