/* _chudf.Kernel */
#include "chudf/kernel/loader.h"

#include "chudf/kernel/outside.h"

#include <dlfcn.h>

static void unlink_kernel(Kernel *kernel) {
    kept_close(&kernel->kept);
    Py_CLEAR(kernel->guards);
    Py_CLEAR(kernel->objects);
    PyMem_Free((void *)kernel->links);
    kernel->links = NULL;
}

static bool follow_links(Kernel *kernel) {
    unlink_kernel(kernel);
    OWNED resolved = PyObject_CallNoArgs(kernel->resolve);
    PyObject *objects, *guards, *nothing;
    if (!resolved || resolved == Py_None ||
        !PyArg_ParseTuple(resolved, "O!O!O", &PyList_Type, &objects, &PyList_Type, &guards,
                          &nothing))
        return false;
    kernel->links = (Object *)PyMem_Calloc((size_t)PyList_GET_SIZE(objects) + 1, sizeof(Object));
    if (!kernel->links)
        return false;
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(objects); i++)
        kernel->links[i] = list_items(objects)[i] == nothing ? NULL : list_items(objects)[i];
    kernel->objects = Py_NewRef(objects);
    kernel->guards = Py_NewRef(guards);
    return true;
}

static __attribute__((noinline)) bool copy_globals(Kernel *kernel) {
    if (_setjmp(host.hand_back))
        return false;
    rt_begin_keeping();
    rt_reset_depth();
    kernel->bind(kernel->links);
    rt_end_keeping();
    return true;
}

static bool bind(Kernel *kernel) {
    kernel->binds++;
    /* Dropping the copies may run a finalizer, so it comes before the links are checked. */
    kept_close(&kernel->kept);
    if (!(guards_hold(kernel->guards) || follow_links(kernel)) || !kept_open(&kernel->kept))
        return false;
    Host for_rows = host;
    host.on_tick = NULL;
    bool is_bound = copy_globals(kernel);
    host = for_rows;
    kept_settle(&kernel->kept);
    /* Another thread may have run while the names were resolved. */
    return is_bound && kernel_is_current(kernel);
}

bool kernel_refresh(Kernel *kernel) {
    /* The margin is for the frames of the calls that cannot recur. */
    enum { MARGIN = 100, MOST_FOR_THE_STACK = 2000 };
    int budget = Py_GetRecursionLimit() - MARGIN;
    rt.call_budget = budget < MOST_FOR_THE_STACK ? budget : MOST_FOR_THE_STACK;
    host.kept = &kernel->kept;
    bool is_ready = kernel_is_current(kernel) || bind(kernel);
    PyErr_Clear();
    rt_release_objects();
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
    unlink_kernel(kernel);
    Py_DECREF(kernel->resolve);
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

static PyObject *last_site(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(nothing)) {
    return Py_BuildValue("(ii)", rt.site, rt.caller);
}

static PyMethodDef METHODS[] = {
    {"last_site", last_site, METH_NOARGS, NULL},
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
