/* _chudf.Kernel */
#include "chudf/kernel/loader.h"

#include <dlfcn.h>

static void unbind(Kernel *kernel) {
    Py_CLEAR(kernel->guards);
    Py_CLEAR(kernel->watched);
    Py_CLEAR(kernel->held);
}

static __attribute__((noinline)) bool copy_globals(Kernel *kernel, PyObject *links) {
    if (_setjmp(host.hand_back))
        return false;
    arena_enter(&kernel->constants);
    kernel->bind((const Object *)PySequence_Fast_ITEMS(links));
    return true;
}

static bool bind(Kernel *kernel) {
    unbind(kernel);
    kernel->binds++;
    OWNED resolved = PyObject_CallNoArgs(kernel->resolve);
    PyObject *links, *guards;
    if (!resolved || resolved == Py_None ||
        !PyArg_ParseTuple(resolved, "O!O!", &PyList_Type, &links, &PyList_Type, &guards))
        return false;
    kernel->watched = PyList_New(0);
    kernel->held = PySequence_List(links);
    if (!kernel->watched || !kernel->held)
        return false;
    Host for_rows = host;
    host.held = kernel->held;
    host.watched = kernel->watched;
    host.on_tick = NULL;
    bool is_bound = copy_globals(kernel, links);
    host = for_rows;
    kernel->guards = is_bound ? Py_NewRef(guards) : NULL;
    kernel->watched_size = (size_t)PyList_GET_SIZE(guards);
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(kernel->watched); i++)
        kernel->watched_size +=
            (size_t)PyTuple_GET_SIZE(PyTuple_GET_ITEM(PyList_GET_ITEM(kernel->watched, i), 1));
    /* Another thread may have run while the names were resolved. */
    return kernel_is_current(kernel);
}

bool kernel_refresh(Kernel *kernel) {
    /* The margin is for the frames that inlined calls would have taken. */
    enum { MARGIN = 100, MOST_FOR_THE_STACK = 2000 };
    bool is_ready = kernel_is_current(kernel) || bind(kernel);
    PyErr_Clear();
    rt_release_objects();
    int budget = Py_GetRecursionLimit() - MARGIN;
    rt.call_budget = budget < MOST_FOR_THE_STACK ? budget : MOST_FOR_THE_STACK;
    return is_ready && budget > 0;
}

static PyObject *kernel_new(PyTypeObject *class, PyObject *arguments,
                            PyObject *Py_UNUSED(keywords)) {
    OWNED path = NULL;
    unsigned long long identity;
    PyObject *resolve;
    if (!PyArg_ParseTuple(arguments, "O&KO", PyUnicode_FSConverter, &path, &identity, &resolve) ||
        (!host.held && !(host.held = PyList_New(0))))
        return NULL;
    void *library = dlopen(PyBytes_AS_STRING(path), RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return PyErr_Format(PyExc_OSError, "%s", dlerror());
    const uint64_t *found = dlsym(library, "kernel_identity");
    if (!found || *found != identity)
        return PyErr_Format(PyExc_OSError, "it was replaced while it was being loaded");
    Kernel *kernel = (Kernel *)class->tp_alloc(class, 0);
    if (kernel) {
        kernel->row = (KernelRow *)dlsym(library, "kernel_row");
        kernel->bind = (KernelBind *)dlsym(library, "kernel_bind");
        kernel->resolve = Py_NewRef(resolve);
    }
    return (PyObject *)kernel;
}

static void kernel_free(PyObject *self) {
    Kernel *kernel = (Kernel *)self;
    unbind(kernel);
    Py_DECREF(kernel->resolve);
    arena_free(&kernel->constants);
    arena_free(&kernel->rows);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *refresh(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return PyBool_FromLong(kernel_refresh((Kernel *)self));
}

static __attribute__((noinline)) bool try_row(Kernel *kernel, const Slice *values, Buffer *out) {
    if (_setjmp(host.hand_back))
        return false;
    kernel_run(kernel, values, out, 0);
    return true;
}

static PyObject *answer(PyObject *self, PyObject *arguments) {
    if (!kernel_refresh((Kernel *)self))
        Py_RETURN_NONE;
    Py_ssize_t count = PyTuple_GET_SIZE(arguments);
    Slice *values = PyMem_Calloc((size_t)count + 1, sizeof(Slice));
    if (!values)
        return PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < count; i++)
        values[i].data = (const uint8_t *)PyBytes_AsString(PyTuple_GET_ITEM(arguments, i));
    Buffer out = {0};
    PyObject *result = NULL;
    if (!PyErr_Occurred())
        result = try_row((Kernel *)self, values, &out)
                     ? PyBytes_FromStringAndSize((const char *)out.data, (Py_ssize_t)out.size)
                     : Py_NewRef(Py_None);
    buffer_free(&out);
    PyMem_Free(values);
    return result;
}

static PyMethodDef METHODS[] = {
    {"refresh", refresh, METH_NOARGS, NULL},
    {"answer", answer, METH_VARARGS, NULL},
    {0},
};

PyTypeObject kernel_class = {
    TYPE_OBJECT_HEAD,
    .tp_name = "_chudf.Kernel",
    .tp_basicsize = sizeof(Kernel),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = kernel_new,
    .tp_dealloc = kernel_free,
    .tp_methods = METHODS,
};
